package org.tiercel.reconciler;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.repair.Recovery;

/** Which servers may be evacuated, and which of those only by a person's leave. Pure. */
record EvacuationRules(Recovery recovery) {
    static final String STOPPED = "stopped";
    static final String DELETED = "its owner has asked for it to be deleted";
    private static final Set<String> MOVABLE = Set.of(Repairs.ACTIVE, STOPPED, Repairs.ERROR);

    static int priority(Resident resident) {
        try {
            return Integer.parseInt(hint(resident, "priority"));
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    private static String hint(Resident resident, String name) {
        return resident.hints().getOrDefault(Resident.HINT + name, "").strip().toLowerCase(Locale.ROOT);
    }

    /**
     * Why it must stay. Nova itself would evacuate a server over any task.
     *
     * @param migrations the server's, newest first
     */
    static Optional<String> objection(Resident resident, List<Migration> migrations) {
        Server server = resident.server();
        String task = requireNonNullElse(server.taskState(), "");
        if (task.endsWith("deleting")) {
            return Optional.of(DELETED);
        }
        if (hint(resident, "evacuate").equals("false")) {
            return Optional.of("its owner has opted out, with tiercel:evacuate=false");
        }
        if (!resident.launched()) {
            return Optional.of("it has never run");
        }
        if (!MOVABLE.contains(server.vmState())) {
            return Optional.of("Nova does not evacuate a server that is " + Words.printable(server.describe()));
        }
        boolean moving = task.equals("migrating")
                || task.startsWith("resize_")
                || migrations.stream().limit(1).anyMatch(Migration::isUnderWay);
        boolean stranded = server.vmState().equals(Repairs.ERROR)
                && migrations.stream().limit(1).anyMatch(last -> last.hasFailed() && last.destination() != null);
        return moving || stranded
                ? Optional.of("it was being moved, so its guest may run on the destination")
                : Optional.empty();
    }

    List<String> doubts(Resident resident, String host) {
        Server server = resident.server();
        var doubts = new ArrayList<String>();
        if (resident.hasLocalDisk() && !hint(resident, "evacuate").equals("true") && !recovery.hasSharedStorage(host)) {
            doubts.add("its local disk would be lost, and made anew");
        }
        if (server.locked()) {
            doubts.add("the server is locked");
        }
        if (server.mayHaveTpm()) {
            doubts.add(Planner.TPM);
        }
        if (server.vmState().equals(Repairs.ERROR)) {
            doubts.add("it is in ERROR, and would be started whether or not it was running");
        }
        if (server.taskState() != null) {
            doubts.add("its task, %s, would be dropped, and the old host may still carry it out when it returns"
                    .formatted(Words.printable(server.taskState())));
        }
        return doubts;
    }
}
