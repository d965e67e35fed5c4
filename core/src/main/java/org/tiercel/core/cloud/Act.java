package org.tiercel.core.cloud;

import org.jspecify.annotations.Nullable;

/** Every call by which Tiercel can change a cloud. */
public enum Act {
    RESET_TO_ACTIVE("{\"os-resetState\": {\"state\": \"active\"}}"),
    RESET_TO_ERROR("{\"os-resetState\": {\"state\": \"error\"}}"),
    STOP("{\"os-stop\": null}"),
    SOFT_REBOOT("{\"reboot\": {\"type\": \"SOFT\"}}"),
    HARD_REBOOT("{\"reboot\": {\"type\": \"HARD\"}}"),
    DELETE("compute", "DELETE", "/servers/%s", null),
    FREE_ALLOCATION("placement", "DELETE", "/allocations/%s", null);

    private final String service;
    private final String method;
    private final String path;
    private final @Nullable String body;

    Act(String body) {
        this("compute", "POST", "/servers/%s/action", body);
    }

    Act(String service, String method, String path, @Nullable String body) {
        this.service = service;
        this.method = method;
        this.path = path;
        this.body = body;
    }

    /** The service's type in the catalog. */
    public String service() {
        return service;
    }

    public String method() {
        return method;
    }

    public String path(String serverId) {
        return path.replace("%s", serverId);
    }

    public @Nullable String body() {
        return body;
    }

    /** The exact call, for whoever approves it. */
    public String describe(String serverId) {
        return service + " " + method + " " + path(serverId) + (body == null ? "" : " " + body);
    }
}
