package org.tiercel.bus;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;
import org.tiercel.core.Command;
import org.tiercel.core.Deadline;
import org.tiercel.core.Event;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Trail;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Report;
import org.tiercel.core.stack.Topology;

/**
 * One of Tiercel's topics. Each has one partition: a claim that something did not happen rests on the order of
 * receipts, pings and ticks, and only a partition keeps an order.
 */
public record Topic<T>(String suffix, Wire<T> wire, String cleanup, Duration retention) {
    private static final String DELETE = TopicConfig.CLEANUP_POLICY_DELETE;
    private static final String COMPACT = TopicConfig.CLEANUP_POLICY_COMPACT;
    private static final String BOTH = COMPACT + "," + DELETE;
    private static final Duration WEEK = Duration.ofDays(7);

    /** Has no keys. */
    public static final Topic<Event> EVENTS =
            new Topic<>("events", new Wire<>(Event.class), DELETE, Duration.ofHours(6));

    /** Has no keys. */
    public static final Topic<Command> COMMANDS =
            new Topic<>("commands", new Wire<>(Command.class), DELETE, Duration.ofHours(1));

    /** Keyed by the finding's id. Not compacted, so that a webhook that was down still gets every change. */
    public static final Topic<FindingChange> FINDINGS =
            new Topic<>("findings", new Wire<>(FindingChange.class), DELETE, WEEK);

    /** Keyed by the repair's id; a record for each change of state. The journal is the authority. */
    public static final Topic<RepairRecord> REPAIRS =
            new Topic<>("repairs", new Wire<>(RepairRecord.class), DELETE, WEEK);

    /** Keyed by the layer's id. */
    public static final Topic<Layer> LAYERS = new Topic<>("layers", new Wire<>(Layer.class), COMPACT, WEEK);

    /** Keyed by operation and step. */
    public static final Topic<Deadline> DEADLINES = new Topic<>("deadlines", new Wire<>(Deadline.class), COMPACT, WEEK);

    /** Keyed by the server's id and the request's. */
    public static final Topic<RequestTrace> REQUESTS =
            new Topic<>("requests", new Wire<>(RequestTrace.class), BOTH, WEEK);

    /** Keyed by host, and sealed with its key. The only topic that a spy may write. */
    public static final Topic<Report> REPORTS =
            new Topic<>("reports", new Wire<>(Report.class), DELETE, Duration.ofDays(1));

    /** Keyed by host, and sealed with its key. The only topic that a spy may read. */
    public static final Topic<Order> ORDERS =
            new Topic<>("orders", new Wire<>(Order.class), DELETE, Duration.ofHours(1));

    /** Keyed by the entry's id. */
    public static final Topic<Trail.Entry> TRAIL =
            new Topic<>("trail", new Wire<>(Trail.Entry.class), DELETE, Duration.ofDays(400));

    /** Keyed by the stack's name. */
    public static final Topic<Topology> TOPOLOGIES =
            new Topic<>("topologies", new Wire<>(Topology.class), COMPACT, WEEK);

    public static final List<Topic<?>> ALL = List.of(
            EVENTS, COMMANDS, FINDINGS, REPAIRS, LAYERS, DEADLINES, REQUESTS, REPORTS, ORDERS, TRAIL, TOPOLOGIES);

    Map<String, String> config() {
        // Kafka deletes and compacts only segments that are closed.
        return Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG, cleanup,
                TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention.toMillis()),
                TopicConfig.SEGMENT_MS_CONFIG,
                        String.valueOf(retention.dividedBy(6).toMillis()));
    }
}
