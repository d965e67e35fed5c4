package org.tiercel.core.cloud;

import org.jspecify.annotations.Nullable;

/** Every call by which Tiercel can change a cloud. */
public enum Act {
    RESET_TO_ACTIVE("{\"os-resetState\": {\"state\": \"active\"}}"),
    RESET_TO_ERROR("{\"os-resetState\": {\"state\": \"error\"}}"),
    STOP("{\"os-stop\": null}"),
    PAUSE("{\"pause\": null}"),
    SUSPEND("{\"suspend\": null}"),
    SHELVE("{\"shelve\": null}"),
    SOFT_REBOOT("{\"reboot\": {\"type\": \"SOFT\"}}"),
    HARD_REBOOT("{\"reboot\": {\"type\": \"HARD\"}}"),
    DELETE("compute", "DELETE", "/servers/%s", null),
    FREE_ALLOCATION("placement", "DELETE", "/allocations/%s", null),
    /** Below microversion 2.95, this keeps the server's power state. */
    EVACUATE("{\"evacuate\": {}}"),
    DISABLE_COMPUTE(
            "compute", "PUT", Act.SERVICE, "{\"status\": \"disabled\", \"disabled_reason\": \"" + Act.EXITED + "\"}"),
    ENABLE_COMPUTE("compute", "PUT", Act.SERVICE, "{\"status\": \"enabled\"}"),
    FORCE_DOWN("compute", "PUT", Act.SERVICE, "{\"forced_down\": true}"),
    /** In one call, so that Nova does not try to tell the compute. */
    FORCE_DOWN_AND_DISABLE(
            "compute",
            "PUT",
            Act.SERVICE,
            "{\"forced_down\": true, \"status\": \"disabled\", \"disabled_reason\": \"" + Act.FENCED + "\"}"),
    CLEAR_FORCED_DOWN("compute", "PUT", Act.SERVICE, "{\"forced_down\": false}"),
    /** Publishes a kept cast on the bus. */
    REDELIVER,
    DELETE_PORT("network", "DELETE", "/v2.0/ports/%s", null),
    RELEASE_FLOATING_IP("network", "DELETE", "/v2.0/floatingips/%s", null),
    /** Rewrites several consumers' allocations at once. Its body depends on what was read. */
    MOVE_ALLOCATION("placement", "POST", "/allocations", null),
    DELETE_IMAGE("image", "DELETE", "/v2/images/%s", null),
    DELETE_ATTACHMENT("block-storage", "DELETE", "/attachments/%s", null),
    /** Its body names the status. */
    RESET_VOLUME("block-storage", "POST", "/volumes/%s/action", null),
    FAIL_SNAPSHOT("block-storage", "POST", "/snapshots/%s/action", "{\"os-reset_status\": {\"status\": \"error\"}}"),
    DELETE_VOLUME("block-storage", "DELETE", "/volumes/%s", null),
    /** With its snapshots. */
    PURGE_VOLUME("block-storage", "DELETE", "/volumes/%s?cascade=true", null),
    /** Its body names the size. */
    EXTEND_VOLUME("block-storage", "POST", "/volumes/%s/action", null),
    DETACH_VOLUME("compute", "DELETE", "/servers/" + Act.PARENT + "/os-volume_attachments/%s", null),
    /** An order to a spy, as is the next. */
    END_GUEST,
    RESTART,
    /** A call of a fence agent, as is the next. */
    POWER_OFF,
    POWER_STATUS,
    /** A new revision of a stack. */
    RESTORE_STACK;

    /** Stands in a path for the id of the resource that holds the one acted on. */
    public static final String PARENT = "%p";

    static final String FENCED = ComputeService.TIERCELS_REASON + "its host was fenced";
    private static final String EXITED = ComputeService.TIERCELS_REASON + "its process exited";
    private static final String SERVICE = "/os-services/%s";

    private final String service;
    private final String method;
    private final String path;
    private final @Nullable String body;

    Act() {
        this("", "", "", null);
    }

    Act(String body) {
        this("compute", "POST", "/servers/%s/action", body);
    }

    Act(String service, String method, String path, @Nullable String body) {
        this.service = service;
        this.method = method;
        this.path = path;
        this.body = body;
    }

    /** Whether it is a call of OpenStack's APIs. Only those have a service, a method and a path. */
    public boolean isRest() {
        return !service.isEmpty();
    }

    /** The service's type in the catalog. */
    public String service() {
        return service;
    }

    public String method() {
        return method;
    }

    public String path(String id) {
        return path.replace("%s", id);
    }

    public @Nullable String body() {
        return body;
    }

    /** The exact call, for whoever approves it. */
    public String describe(String id) {
        return service + " " + method + " " + path(id) + (body == null ? "" : " " + body);
    }
}
