package org.tiercel.rules;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Operation;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.repair.RepairKind;

/** How each operation looks on the bus and in the API. The detectors know operations only through these rows. */
public final class OperationTable {
    public static final String BUILDING = "building";
    public static final String BUILD_CAST = "build_and_run_instance";
    public static final String RESCHEDULE_CAST = "build_instances";
    /** The conductor's first act on a new build is this call to the scheduler, which serves as its receipt. */
    public static final String SCHEDULER_CALL = "select_destinations";

    private static final String BUILD_HANDLER = "compute__do_build_and_run_instance";

    /**
     * @param action its name in {@code os-instance-actions}
     * @param casts the RPC methods that carry it
     * @param notifications the event types, less {@code .start}, {@code .end} or {@code .error}
     * @param accepted the task states that the API sets; the first is the usual one
     * @param working the task states that the compute then sets, in order
     * @param repair what brings the server to a stable state when the request goes nowhere
     */
    public record Row(
            Operation operation,
            String action,
            List<String> casts,
            List<String> handlers,
            List<String> notifications,
            List<String> accepted,
            List<String> working,
            RepairKind repair) {

        boolean sets(@Nullable String taskState) {
            return taskState != null && (accepted.contains(taskState) || working.contains(taskState));
        }
    }

    private static final List<Row> ROWS = List.of(
            new Row(
                    Operation.CREATE,
                    "create",
                    List.of("schedule_and_build_instances", RESCHEDULE_CAST, BUILD_CAST),
                    List.of(SCHEDULER_CALL, BUILD_HANDLER),
                    List.of("instance.create"),
                    List.of("scheduling"),
                    List.of(BUILDING, "networking", "block_device_mapping", "spawning"),
                    RepairKind.FAIL_BUILD),
            new Row(
                    Operation.DELETE,
                    "delete",
                    List.of("terminate_instance", "soft_delete_instance"),
                    List.of("compute_terminate_instance", "compute_soft_delete_instance"),
                    List.of("instance.delete", "instance.soft_delete"),
                    List.of("deleting", "soft-deleting"),
                    List.of(),
                    RepairKind.FINISH_DELETE),
            new Row(
                    Operation.START,
                    "start",
                    List.of("start_instance"),
                    List.of("compute_start_instance"),
                    List.of("instance.power_on"),
                    List.of("powering-on"),
                    List.of(),
                    RepairKind.FINISH_START),
            new Row(
                    Operation.STOP,
                    "stop",
                    List.of("stop_instance"),
                    List.of("compute_stop_instance"),
                    List.of("instance.power_off"),
                    List.of("powering-off"),
                    List.of(),
                    RepairKind.FINISH_STOP),
            new Row(
                    Operation.REBOOT,
                    "reboot",
                    List.of("reboot_instance"),
                    List.of("compute_reboot_instance"),
                    List.of("instance.reboot"),
                    List.of("rebooting", "rebooting_hard"),
                    List.of("reboot_pending", "reboot_pending_hard", "reboot_started", "reboot_started_hard"),
                    RepairKind.FINISH_REBOOT),
            new Row(
                    Operation.RESTORE,
                    "restore",
                    List.of("restore_instance"),
                    List.of("compute_restore_instance"),
                    List.of("instance.restore"),
                    List.of("restoring"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.PAUSE,
                    "pause",
                    List.of("pause_instance"),
                    List.of("compute_pause_instance"),
                    List.of("instance.pause"),
                    List.of("pausing"),
                    List.of(),
                    RepairKind.REPEAT_REQUEST),
            new Row(
                    Operation.UNPAUSE,
                    "unpause",
                    List.of("unpause_instance"),
                    List.of("compute_unpause_instance"),
                    List.of("instance.unpause"),
                    List.of("unpausing"),
                    List.of(),
                    RepairKind.REPEAT_REQUEST),
            new Row(
                    Operation.SUSPEND,
                    "suspend",
                    List.of("suspend_instance"),
                    List.of("compute_suspend_instance"),
                    List.of("instance.suspend"),
                    List.of("suspending"),
                    List.of(),
                    RepairKind.REPEAT_REQUEST),
            new Row(
                    Operation.RESUME,
                    "resume",
                    List.of("resume_instance"),
                    List.of("compute_resume_instance"),
                    List.of("instance.resume"),
                    List.of("resuming"),
                    List.of(),
                    RepairKind.REPEAT_REQUEST),
            new Row(
                    Operation.RESCUE,
                    "rescue",
                    List.of("rescue_instance"),
                    List.of("compute_rescue_instance"),
                    List.of("instance.rescue"),
                    List.of("rescuing"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.UNRESCUE,
                    "unrescue",
                    List.of("unrescue_instance"),
                    List.of("compute_unrescue_instance"),
                    List.of("instance.unrescue"),
                    List.of("unrescuing"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.SHELVE,
                    "shelve",
                    List.of("shelve_instance"),
                    List.of("compute_shelve_instance"),
                    List.of("instance.shelve"),
                    List.of("shelving"),
                    List.of("shelving_image_pending_upload", "shelving_image_uploading"),
                    RepairKind.REPEAT_REQUEST),
            new Row(
                    Operation.SHELVE_OFFLOAD,
                    "shelveOffload",
                    List.of("shelve_offload_instance"),
                    List.of("compute_shelve_offload_instance"),
                    List.of("instance.shelve_offload"),
                    List.of("shelving_offloading"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.UNSHELVE,
                    "unshelve",
                    List.of("unshelve_instance"),
                    List.of("compute_unshelve_instance"),
                    List.of("instance.unshelve"),
                    List.of("unshelving"),
                    List.of("spawning"),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.SNAPSHOT,
                    "createImage",
                    List.of("snapshot_instance"),
                    List.of("compute_snapshot_instance"),
                    List.of("instance.snapshot"),
                    List.of("image_snapshot_pending"),
                    List.of("image_snapshot", "image_pending_upload", "image_uploading"),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.BACKUP,
                    "createBackup",
                    List.of("backup_instance"),
                    List.of("compute_backup_instance"),
                    List.of(),
                    List.of("image_backup"),
                    List.of("image_pending_upload", "image_uploading"),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.REBUILD,
                    "rebuild",
                    List.of("rebuild_instance"),
                    List.of("compute_rebuild_instance"),
                    List.of("instance.rebuild"),
                    List.of("rebuilding"),
                    List.of("rebuild_block_device_mapping", "rebuild_spawning"),
                    RepairKind.REPEAT_REQUEST),
            new Row(
                    Operation.EVACUATE,
                    "evacuate",
                    List.of("rebuild_instance"),
                    List.of("compute_rebuild_instance"),
                    List.of(),
                    List.of("rebuilding"),
                    List.of("rebuild_block_device_mapping", "rebuild_spawning"),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.RESIZE,
                    "resize",
                    List.of("prep_resize", "resize_instance", "finish_resize"),
                    List.of("compute_prep_resize", "compute_resize_instance", "compute_finish_resize"),
                    List.of(),
                    List.of("resize_prep"),
                    List.of("resize_migrating", "resize_migrated", "resize_finish"),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.MIGRATE,
                    "migrate",
                    List.of("prep_resize", "resize_instance", "finish_resize"),
                    List.of("compute_prep_resize", "compute_resize_instance", "compute_finish_resize"),
                    List.of(),
                    List.of("resize_prep"),
                    List.of("resize_migrating", "resize_migrated", "resize_finish"),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.CONFIRM_RESIZE,
                    "confirmResize",
                    List.of("confirm_resize"),
                    List.of("compute_confirm_resize"),
                    List.of(),
                    List.of("resize_confirming"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.REVERT_RESIZE,
                    "revertResize",
                    List.of("revert_resize", "finish_revert_resize"),
                    List.of("compute_revert_resize", "compute_finish_revert_resize"),
                    List.of(),
                    List.of("resize_reverting"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.LIVE_MIGRATE,
                    "live-migration",
                    List.of("live_migrate_instance", "live_migration"),
                    List.of("compute_live_migration"),
                    List.of(),
                    List.of("migrating"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.ATTACH_INTERFACE,
                    "attach_interface",
                    List.of("attach_interface"),
                    List.of("compute_attach_interface"),
                    List.of(),
                    List.of("attaching_interface"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST),
            new Row(
                    Operation.DETACH_INTERFACE,
                    "detach_interface",
                    List.of("detach_interface"),
                    List.of("compute_detach_interface"),
                    List.of(),
                    List.of("detaching_interface"),
                    List.of(),
                    RepairKind.ABANDON_REQUEST));

    private OperationTable() {}

    public static Row of(Operation operation) {
        return find(row -> row.operation() == operation).orElseThrow();
    }

    static Optional<Row> byCast(String method) {
        return find(row -> row.casts().contains(method));
    }

    static Optional<Row> byHandler(String handler) {
        return find(row -> row.handlers().contains(handler));
    }

    public static Optional<Row> byNotification(String type) {
        String stem = type.substring(0, Math.max(0, type.lastIndexOf('.')));
        return find(row -> row.notifications().contains(stem));
    }

    static Optional<Row> byTask(@Nullable String taskState) {
        return find(row -> row.sets(taskState));
    }

    /**
     * The operation that a server in these states is going through. Other operations share a build's task states, and
     * a build has none for a moment, so the VM state decides that one.
     */
    public static Optional<Row> underWay(@Nullable String vmState, @Nullable String taskState) {
        return byTask(taskState)
                .filter(row -> row.operation() != Operation.CREATE)
                .or(() -> BUILDING.equals(vmState) ? Optional.of(of(Operation.CREATE)) : Optional.empty());
    }

    public static Optional<Row> underWay(Server server) {
        return underWay(server.vmState(), server.taskState());
    }

    /** Whether this handler counts against its compute's limit on builds. */
    static boolean takesSlot(String handler) {
        return handler.equals(BUILD_HANDLER)
                || handler.equals("compute_snapshot_instance")
                || handler.equals("compute_backup_instance");
    }

    /** Whether such a handler may be running for it, as for a build that its user has since tried to delete. */
    public static boolean holdsSlot(Server server) {
        String task = String.valueOf(server.taskState());
        // A snapshot leaves its first state before it takes a slot, and stays there for ever if its cast is lost.
        return server.vmState().equals(BUILDING)
                || (task.startsWith("image_") && !task.equals("image_snapshot_pending"));
    }

    private static Optional<Row> find(Predicate<Row> test) {
        return ROWS.stream().filter(test).findFirst();
    }
}
