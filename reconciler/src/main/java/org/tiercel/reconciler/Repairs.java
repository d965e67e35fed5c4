package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.Untouched;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.Repair;
import org.tiercel.core.repair.RepairKind;

/**
 * The repairs. A reset checks nothing, so each must choose the state that is true of the guest: should Tiercel die
 * after the reset, the server stays so.
 */
enum Repairs implements Repair {
    /** Nova refuses a second stop while the first one's task stands. */
    FINISH_STOP {
        @Override
        public Decision decide(Finding finding, Snapshot snapshot) {
            Server server = snapshot.server();
            if (!Set.of(ACTIVE, ERROR).contains(server.vmState())) {
                return unusual(server);
            }
            return new Proceed(
                    "clear the task and stop it", List.of(truthfulReset(finding, server), Act.STOP), mayGoOn(finding));
        }

        @Override
        public boolean hasReachedGoal(@Nullable Server server) {
            return isStopped(server);
        }
    },

    /** No reset leads back to SHUTOFF, and ACTIVE would be a lie. From ERROR, a hard reboot powers a guest on. */
    FINISH_START {
        @Override
        public Decision decide(Finding finding, Snapshot snapshot) {
            Server server = snapshot.server();
            if (!server.vmState().equals(STOPPED)) {
                return unusual(server);
            }
            boolean surelyOff = finding.reason() == Reason.NEVER_RECEIVED && server.power() == Server.Power.SHUTDOWN;
            return new Proceed(
                    "clear the task and power it on",
                    List.of(Act.RESET_TO_ERROR, Act.HARD_REBOOT),
                    surelyOff ? null : "its guest may be running, and would lose power");
        }

        @Override
        public boolean hasReachedGoal(@Nullable Server server) {
            return isRunning(server);
        }
    },

    /** Asks for no hard reboot in place of a soft one, though libvirt's driver falls back on one by itself. */
    FINISH_REBOOT {
        @Override
        public Decision decide(Finding finding, Snapshot snapshot) {
            Server server = snapshot.server();
            String doubt = finding.reason() == Reason.NEVER_RECEIVED ? null : "its guest may have rebooted already";
            String task = requireNonNull(server.taskState());
            if (task.equals("rebooting_hard")) {
                return new Proceed("hard-reboot it, as was asked", List.of(Act.HARD_REBOOT), doubt);
            }
            if (task.endsWith("_hard")) {
                return new Proceed(
                        "clear the task and hard-reboot it, as was asked",
                        List.of(Act.RESET_TO_ERROR, Act.HARD_REBOOT),
                        doubt);
            }
            if (!isRunning(server)) {
                return new Skip("a soft reboot needs a running guest, and a hard one was not asked for");
            }
            return new Proceed(
                    "clear the task and soft-reboot it", List.of(Act.RESET_TO_ACTIVE, Act.SOFT_REBOOT), doubt);
        }

        @Override
        public boolean hasReachedGoal(@Nullable Server server) {
            return isRunning(server);
        }
    },

    /** Nova accepts a second delete while the first one's task stands, and does nothing. */
    FINISH_DELETE {
        @Override
        public Decision decide(Finding finding, Snapshot snapshot) {
            Server server = snapshot.server();
            String doubt = null;
            if (!server.projectId().equals(requireNonNull(snapshot.action()).projectId())) {
                doubt = "the delete was not asked for by the project that owns the server";
            } else if (!Set.of(ACTIVE, STOPPED, ERROR, "paused", "suspended", "building")
                    .contains(server.vmState())) {
                doubt = "a reset would make Nova forget that it is " + server.vmState();
            } else if ("soft-deleting".equals(server.taskState())) {
                doubt = mayGoOn(finding);
            }
            return new Proceed(
                    "clear the task and delete it", List.of(truthfulReset(finding, server), Act.DELETE), doubt);
        }

        @Override
        public boolean hasReachedGoal(@Nullable Server server) {
            return server == null || server.vmState().equals("soft-delete");
        }
    },

    /** Only a request with no arguments can be made again, and only of a guest of which ACTIVE is true. */
    REPEAT_REQUEST {
        @Override
        public Decision decide(Finding finding, Snapshot snapshot) {
            Operation operation = requireNonNull(finding.operation());
            Act again = switch (operation) {
                case PAUSE -> Act.PAUSE;
                case SUSPEND -> Act.SUSPEND;
                case SHELVE -> Act.SHELVE;
                default -> null;
            };
            if (again == null || finding.reason() != Reason.NEVER_RECEIVED || !isRunning(snapshot.server())) {
                return leftToAPerson(finding, snapshot.server());
            }
            String doubt = again == Act.SHELVE ? "the image of its disk would belong to Tiercel's project" : null;
            return new Proceed("clear the task and " + operation.asked(), List.of(Act.RESET_TO_ACTIVE, again), doubt);
        }

        @Override
        public boolean hasReachedGoal(@Nullable Server server) {
            return server != null
                    && Set.of("paused", "suspended", "shelved", "shelved_offloaded")
                            .contains(server.vmState());
        }
    },

    /**
     * Made again, a snapshot would be another image, in Tiercel's project, and a rescue would have another password. The
     * API keeps no resize's flavor, and nothing at all of a request that it did not record.
     */
    ABANDON_REQUEST {
        @Override
        public Decision decide(Finding finding, Snapshot snapshot) {
            Server server = snapshot.server();
            String doubt = mayGoOn(finding);
            boolean onlyATask = isOnlyATask(finding);
            if (onlyATask && isRunning(server)) {
                return new Proceed("clear the task; its owner must ask again", List.of(Act.RESET_TO_ACTIVE), doubt);
            }
            if (onlyATask && isStopped(server)) {
                return new Proceed(
                        "clear the task and leave it stopped; its owner must ask again",
                        List.of(Act.RESET_TO_ERROR, Act.STOP),
                        doubt);
            }
            return leftToAPerson(finding, server);
        }

        @Override
        public boolean hasReachedGoal(@Nullable Server server) {
            return isRunning(server) || isStopped(server);
        }
    },

    FAIL_BUILD {
        @Override
        public Decision decide(Finding finding, Snapshot snapshot) {
            // Otherwise its guest may be running, or a compute may yet build it, on what the allocation holds.
            if (finding.kind() == Finding.Kind.LOST_CAST && snapshot.server().host() == null) {
                return new Proceed(
                        "set it to ERROR and give back its allocation",
                        List.of(Act.RESET_TO_ERROR, Act.FREE_ALLOCATION),
                        mayGoOn(finding));
            }
            String doubt =
                    finding.reason() == Reason.OVERDUE ? "nothing proves that the build is dead" : mayGoOn(finding);
            if (finding.reason() == Reason.OWNER_GAVE_UP
                    && "spawning".equals(snapshot.server().taskState())) {
                doubt = "its guest may be running";
            }
            return new Proceed("set it to ERROR", List.of(Act.RESET_TO_ERROR), doubt);
        }

        @Override
        public boolean hasReachedGoal(@Nullable Server server) {
            return server != null && server.vmState().equals(ERROR);
        }
    },

    /** A build request cannot be reset. Deleting it frees its allocation. */
    DELETE_BUILD_REQUEST {
        @Override
        public Decision decide(Finding finding, Snapshot snapshot) {
            return new Proceed("delete the build request", List.of(Act.DELETE), "its owner has not asked for a delete");
        }

        @Override
        public boolean hasReachedGoal(@Nullable Server server) {
            return server == null;
        }
    };

    static final String ACTIVE = "active";
    static final String ERROR = "error";
    private static final String STOPPED = "stopped";

    static Repair of(RepairKind kind) {
        return valueOf(kind.name());
    }

    private static boolean isRunning(@Nullable Server server) {
        return server != null && server.vmState().equals(ACTIVE) && server.power() == Server.Power.RUNNING;
    }

    /** Once a compute has begun a request, the power state that Nova remembers may be out of date. */
    private static Act truthfulReset(Finding finding, Server server) {
        return finding.reason() == Reason.NEVER_RECEIVED && isRunning(server)
                ? Act.RESET_TO_ACTIVE
                : Act.RESET_TO_ERROR;
    }

    /** Whether clearing its task undoes the whole request. */
    private static boolean isOnlyATask(Finding finding) {
        Operation operation = requireNonNull(finding.operation());
        if (Untouched.of(finding).isPresent()) {
            // The API has changed more than the task for a rebuild, and a late copy of the others moves the guest.
            return !Set.of(Operation.REBUILD, Operation.EVACUATE, Operation.LIVE_MIGRATE)
                    .contains(operation);
        }
        return finding.reason() == Reason.NEVER_RECEIVED
                && Set.of(Operation.SNAPSHOT, Operation.BACKUP, Operation.RESCUE)
                        .contains(operation);
    }

    /** The request would then run late, on a server that its owner may have started or restored since. */
    private static @Nullable String mayGoOn(Finding finding) {
        return finding.details().containsKey(Finding.MAY_GO_ON)
                ? "an API or a conductor that has stalled may yet let the request go on"
                : null;
    }

    private static Decision unusual(Server server) {
        return new Skip("no repair is known to be safe for a server that is " + server.describe());
    }

    private static boolean isStopped(@Nullable Server server) {
        return server != null && server.vmState().equals(STOPPED) && server.power() == Server.Power.SHUTDOWN;
    }

    private static Decision leftToAPerson(Finding finding, Server server) {
        String why = switch (requireNonNull(finding.operation())) {
            case REBUILD ->
                "Nova already names the new image, whatever the disk holds, and a second rebuild would erase the disk without the first one's options";
            case RESIZE, MIGRATE, CONFIRM_RESIZE, REVERT_RESIZE, LIVE_MIGRATE, EVACUATE ->
                "a reset ends no migration, and the guest, its ports and its allocation may be on different hosts";
            case UNSHELVE, SHELVE_OFFLOAD -> "a reset would make Nova forget that the server is shelved";
            case ATTACH_INTERFACE, DETACH_INTERFACE ->
                "the server has no task to clear, and only its guest can tell whether it has the port";
            default ->
                finding.kind() == Finding.Kind.LOST_CAST
                        ? "a reset gives only ACTIVE or ERROR, and neither is true of a server that is "
                                + server.status()
                        : "its compute may have begun the request, so the state of its guest is unknown";
        };
        return new Skip("no repair is safe: " + why + ". Its finding says what a person can do");
    }
}
