package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;

/** Speaks to Nova at the first microversion that can name a new server's host. */
record PlainRest(Session session, Rest rest) implements PlainCalls {
    static final String COMPUTE_VERSION = "compute 2.74";

    @Override
    public String projectId() throws CloudException {
        return session.token().projectId();
    }

    @Override
    public JsonNode get(PlainCalls.Api api, String path) throws CloudException {
        return session.require(exchange(api, "GET", path, null)).json();
    }

    @Override
    public Optional<JsonNode> find(PlainCalls.Api api, String path) throws CloudException {
        Reply reply = exchange(api, "GET", path, null);
        boolean own = reply.json().has("itemNotFound")
                || reply.json().has("NeutronError")
                || reply.json().has("errors")
                || reply.text().contains("No image found");
        return reply.status() == 404 && own
                ? Optional.empty()
                : Optional.of(session.require(reply).json());
    }

    @Override
    public List<JsonNode> list(PlainCalls.Api api, String path, String key) throws CloudException {
        return rest.list(Service.valueOf(api.name()), path, key, (page, row) -> row);
    }

    @Override
    public JsonNode send(PlainCalls.Api api, String method, String path, @Nullable JsonNode body)
            throws CloudException {
        return session.require(exchange(api, method, path, body)).json();
    }

    private Reply exchange(PlainCalls.Api api, String method, String path, @Nullable JsonNode body)
            throws CloudException {
        Call call = rest.call(Service.valueOf(api.name()), method, path, body == null ? null : body.toString());
        return session.exchange(
                switch (api) {
                    case COMPUTE -> call.with("OpenStack-API-Version", COMPUTE_VERSION);
                    case BLOCK_STORAGE -> call.with("OpenStack-API-Version", "volume 3.42");
                    default -> call;
                });
    }
}
