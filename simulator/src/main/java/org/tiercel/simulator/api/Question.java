package org.tiercel.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.nova.Refusal;

/**
 * An HTTP request, read whole.
 *
 * @param path below the service's endpoint
 * @param version the {@code OpenStack-API-Version} header
 */
record Question(
        String method,
        String path,
        Map<String, String> query,
        @Nullable String version,
        JsonNode body) {
    /** The method and the path, with a star for each id: every second segment is one. */
    String route() {
        return method + " " + path.replaceAll("(/[^/]+)/[^/]+", "$1/*");
    }

    /** The path's first or second id. */
    String id(int index) {
        return path.split("/", -1)[2 + 2 * index];
    }

    /** Refuses a microversion that the service does not have. */
    void checkVersion(String service, int major, int oldest, int newest) {
        if (version == null || !version.startsWith(service + " ") || version.equals(service + " latest")) {
            return;
        }
        String wanted = version.substring(service.length() + 1);
        if (IntStream.rangeClosed(oldest, newest).noneMatch(minor -> wanted.equals(major + "." + minor))) {
            throw new Refusal(
                    406,
                    "Version %s is not supported by the API. Minimum is %d.%d and maximum is %d.%d."
                            .formatted(wanted, major, oldest, major, newest));
        }
    }
}
