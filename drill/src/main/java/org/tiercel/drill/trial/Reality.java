package org.tiercel.drill.trial;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.drill.plan.Request;

/**
 * One look at a trial's server and all that may belong to it.
 *
 * @param server null where Nova has none
 * @param guests the hosts on which it really runs
 * @param holds what Placement has allocated to it
 */
record Reality(
        @Nullable Vm server,
        List<String> guests,
        List<String> ports,
        List<Hold> holds,
        List<Move> moves,
        @Nullable Disk volume) {
    /** Its task, host, node and fault are empty where it has none. */
    record Vm(String status, String task, String host, String node, long vcpus, String fault, List<String> volumes) {
        String state() {
            return task.isEmpty() ? status : status + "/" + task;
        }
    }

    record Hold(String node, long vcpus) {}

    record Move(String status, List<Hold> holds) {}

    record Disk(String id, String status, List<String> attachments) {}

    boolean is(String state) {
        return server != null && server.state().equals(state);
    }

    boolean fulfils(Request request) {
        return switch (request) {
            case CREATE -> is("ACTIVE");
            case DELETE -> server == null || is("SOFT_DELETED");
            case STOP -> is("SHUTOFF");
            case RESIZE -> is("VERIFY_RESIZE");
            case ATTACH ->
                server != null
                        && volume != null
                        && volume.status().equals("in-use")
                        && server.volumes().contains(volume.id());
        };
    }
}
