package org.tiercel.rules;

import static org.tiercel.core.Operation.ATTACH_INTERFACE;
import static org.tiercel.core.Operation.BACKUP;
import static org.tiercel.core.Operation.CONFIRM_RESIZE;
import static org.tiercel.core.Operation.CREATE;
import static org.tiercel.core.Operation.DELETE;
import static org.tiercel.core.Operation.DETACH_INTERFACE;
import static org.tiercel.core.Operation.EVACUATE;
import static org.tiercel.core.Operation.LIVE_MIGRATE;
import static org.tiercel.core.Operation.MIGRATE;
import static org.tiercel.core.Operation.PAUSE;
import static org.tiercel.core.Operation.REBOOT;
import static org.tiercel.core.Operation.REBUILD;
import static org.tiercel.core.Operation.RESCUE;
import static org.tiercel.core.Operation.RESIZE;
import static org.tiercel.core.Operation.RESTORE;
import static org.tiercel.core.Operation.RESUME;
import static org.tiercel.core.Operation.REVERT_RESIZE;
import static org.tiercel.core.Operation.SHELVE;
import static org.tiercel.core.Operation.SHELVE_OFFLOAD;
import static org.tiercel.core.Operation.SNAPSHOT;
import static org.tiercel.core.Operation.START;
import static org.tiercel.core.Operation.STOP;
import static org.tiercel.core.Operation.SUSPEND;
import static org.tiercel.core.Operation.UNPAUSE;
import static org.tiercel.core.Operation.UNRESCUE;
import static org.tiercel.core.Operation.UNSHELVE;
import static org.tiercel.core.repair.RepairKind.ABANDON_REQUEST;
import static org.tiercel.core.repair.RepairKind.REPEAT_REQUEST;
import static org.tiercel.rules.Hop.compute;
import static org.tiercel.rules.Hop.conductor;

import java.util.List;
import java.util.Set;
import org.tiercel.core.Operation;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.rules.OperationTable.Row;

/** The rows of the operation table. Where two look alike, the first is assumed until something tells them apart. */
final class ServerOperations {
    static final String BUILD_HANDLER = "compute__do_build_and_run_instance";

    private static final List<Hop> REBUILDING = List.of(
            conductor("rebuild_instance").recording("rebuild_server"),
            compute("rebuild_instance")
                    .notifying("rebuild")
                    .setting("rebuild_block_device_mapping", "rebuild_spawning"));

    /** To the destination, the source, and the destination again. */
    private static final List<Hop> MOVING = List.of(
            conductor("migrate_server").recording("conductor_migrate_server"),
            compute("prep_resize").notifying("resize_prep"),
            compute("resize_instance").notifying("resize").setting("resize_migrating", "resize_migrated"),
            compute("finish_resize").notifying("resize_finish").setting("resize_finish"));

    static final List<Row> ROWS = List.of(
            row(
                    CREATE,
                    "create",
                    RepairKind.FAIL_BUILD,
                    List.of("scheduling"),
                    conductor("schedule_and_build_instances", OperationTable.RESCHEDULE_CAST)
                            .recording(OperationTable.SCHEDULER_CALL),
                    compute(OperationTable.BUILD_CAST)
                            .recording(BUILD_HANDLER)
                            .notifying("create")
                            .setting(OperationTable.BUILDING, "networking", "block_device_mapping", "spawning")),
            row(
                    DELETE,
                    "delete",
                    RepairKind.FINISH_DELETE,
                    List.of("deleting", "soft-deleting"),
                    compute("terminate_instance", "soft_delete_instance").notifying("delete", "soft_delete")),
            plain(RESTORE, "restore", ABANDON_REQUEST, "restoring", "restore"),
            plain(START, "start", RepairKind.FINISH_START, "powering-on", "power_on"),
            plain(STOP, "stop", RepairKind.FINISH_STOP, "powering-off", "power_off"),
            row(
                    REBOOT,
                    "reboot",
                    RepairKind.FINISH_REBOOT,
                    List.of("rebooting", "rebooting_hard"),
                    compute("reboot_instance")
                            .notifying("reboot")
                            .setting("reboot_pending", "reboot_pending_hard", "reboot_started", "reboot_started_hard")),
            plain(PAUSE, "pause", REPEAT_REQUEST, "pausing", "pause"),
            plain(UNPAUSE, "unpause", REPEAT_REQUEST, "unpausing", "unpause"),
            plain(SUSPEND, "suspend", REPEAT_REQUEST, "suspending", "suspend"),
            plain(RESUME, "resume", REPEAT_REQUEST, "resuming", "resume"),
            plain(RESCUE, "rescue", ABANDON_REQUEST, "rescuing", "rescue"),
            plain(UNRESCUE, "unrescue", ABANDON_REQUEST, "unrescuing", "unrescue"),
            // A server on a volume needs no image, and is offloaded at once.
            row(
                    SHELVE,
                    "shelve",
                    REPEAT_REQUEST,
                    List.of("shelving"),
                    compute("shelve_instance", "shelve_offload_instance")
                            .notifying("shelve", "shelve_offload")
                            .setting(
                                    "shelving_image_pending_upload",
                                    "shelving_image_uploading",
                                    "shelving_offloading")),
            row(
                            SHELVE_OFFLOAD,
                            "shelveOffload",
                            ABANDON_REQUEST,
                            List.of("shelving_offloading"),
                            compute("shelve_offload_instance").notifying("shelve_offload"))
                    .lookingLike(SHELVE),
            // One that was never offloaded is only started.
            row(
                            UNSHELVE,
                            "unshelve",
                            ABANDON_REQUEST,
                            List.of("unshelving", "powering-on"),
                            conductor("unshelve_instance"),
                            compute("unshelve_instance", "start_instance")
                                    .notifying("unshelve", "power_on")
                                    .setting("spawning"))
                    .lookingLike(START)
                    .roaming(),
            row(
                    SNAPSHOT,
                    "createImage",
                    ABANDON_REQUEST,
                    List.of("image_snapshot_pending"),
                    compute("snapshot_instance")
                            .notifying("snapshot")
                            .setting("image_snapshot", "image_pending_upload", "image_uploading")),
            row(
                            BACKUP,
                            "createBackup",
                            ABANDON_REQUEST,
                            List.of("image_backup"),
                            compute("backup_instance")
                                    .notifying("snapshot")
                                    .setting("image_pending_upload", "image_uploading"))
                    .lookingLike(SNAPSHOT),
            // These, and a revert, end by stopping a server that was stopped before.
            new Row(REBUILD, "rebuild", List.of("rebuilding"), REBUILDING, Set.of(STOP), true, REPEAT_REQUEST),
            new Row(
                    EVACUATE,
                    "evacuate",
                    List.of("rebuilding"),
                    REBUILDING,
                    Set.of(REBUILD, STOP),
                    true,
                    ABANDON_REQUEST),
            new Row(RESIZE, "resize", List.of("resize_prep"), MOVING, Set.of(), true, ABANDON_REQUEST),
            new Row(MIGRATE, "migrate", List.of("resize_prep"), MOVING, Set.of(RESIZE), true, ABANDON_REQUEST),
            row(
                            CONFIRM_RESIZE,
                            "confirmResize",
                            ABANDON_REQUEST,
                            List.of(),
                            compute("confirm_resize").notifying("resize_confirm"))
                    .roaming(),
            row(
                            REVERT_RESIZE,
                            "revertResize",
                            ABANDON_REQUEST,
                            List.of("resize_reverting"),
                            compute("revert_resize"),
                            compute("finish_revert_resize").notifying("resize_revert"))
                    .lookingLike(STOP)
                    .roaming(),
            // The source's handler only queues the work, and the source keeps it to the end.
            row(
                            LIVE_MIGRATE,
                            "live-migration",
                            ABANDON_REQUEST,
                            List.of("migrating"),
                            conductor("live_migrate_instance").recording("conductor_live_migrate_instance"),
                            compute("live_migration")
                                    .notifying(
                                            "live_migration_pre",
                                            "live_migration_post",
                                            "live_migration_post_dest",
                                            "live_migration_rollback"))
                    .roaming(),
            row(
                    ATTACH_INTERFACE,
                    "attach_interface",
                    ABANDON_REQUEST,
                    List.of(),
                    compute().recording("compute_attach_interface").notifying("interface_attach")),
            row(
                    DETACH_INTERFACE,
                    "detach_interface",
                    ABANDON_REQUEST,
                    List.of(),
                    compute("detach_interface").notifying("interface_detach")));

    private ServerOperations() {}

    private static Row row(Operation operation, String action, RepairKind repair, List<String> accepted, Hop... hops) {
        return new Row(operation, action, accepted, List.of(hops), Set.of(), false, repair);
    }

    /** One cast to the server's own compute, and one task state. */
    private static Row plain(Operation operation, String action, RepairKind repair, String task, String notification) {
        return row(
                operation,
                action,
                repair,
                List.of(task),
                compute(action + "_instance").notifying(notification));
    }
}
