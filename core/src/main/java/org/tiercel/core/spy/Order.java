package org.tiercel.core.spy;

import java.util.List;
import java.util.Map;

/**
 * A command to one run of one spy.
 *
 * @param id random
 * @param epoch of the leader's lease; a later leader has a higher one
 * @param expires the spy's {@link Report#uptime} after which it must refuse, so that no two clocks need agree
 */
public record Order(String id, String host, String run, long epoch, long expires, Task task) {
    public sealed interface Task {}

    /** Tells the spy the epoch, and asks nothing else. */
    public record Greet() implements Task {}

    /** Asks whether another host can be reached from this one. */
    public record Reach(String target, List<String> addresses) implements Task {}

    /** @param process the spy refuses if the layer has had another since */
    public record Restart(String layer, String process) implements Task {}

    /** Ends the guest of a server that has been deleted. */
    public record EndGuest(String serverId) implements Task {}

    /**
     * All the caps of the host: any other is lifted.
     *
     * @param millicores by server; 1000 is one whole processor
     * @param holdMillis after which they are lifted, unless another such order has come
     */
    public record Cap(Map<String, Integer> millicores, long holdMillis) implements Task {}
}
