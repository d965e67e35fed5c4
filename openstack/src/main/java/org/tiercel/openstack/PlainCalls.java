package org.tiercel.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;

/** OpenStack's APIs as plain JSON, for a caller that has many kinds of resource. A path is below the service's endpoint. */
public interface PlainCalls {
    enum Api {
        COMPUTE,
        PLACEMENT,
        NETWORK,
        IMAGE,
        BLOCK_STORAGE
    }

    /** That of the login, in which resources are made. */
    String projectId() throws CloudException;

    JsonNode get(Api api, String path) throws CloudException;

    /** Empty only where the service itself says that there is no such thing. */
    Optional<JsonNode> find(Api api, String path) throws CloudException;

    /** Every page. */
    List<JsonNode> list(Api api, String path, String key) throws CloudException;

    /** Never repeated. */
    JsonNode send(Api api, String method, String path, @Nullable JsonNode body) throws CloudException;

    /** For one segment of a path, or one value of a query. */
    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replaceAll("^\\.", "%2E");
    }
}
