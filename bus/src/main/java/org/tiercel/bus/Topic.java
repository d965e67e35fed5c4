package org.tiercel.bus;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Command;
import org.tiercel.core.Deadline;
import org.tiercel.core.Event;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Trail;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.spot.LedgerEntry;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.SpotChange;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Report;
import org.tiercel.core.stack.Topology;

/**
 * One of Tiercel's topics. Each has one partition: a claim that something did not happen rests on the order of
 * receipts, pings and ticks, and only a partition keeps an order.
 *
 * @param mostBytes past which the oldest records go before their time; null where the rate is not the cloud's doing
 */
public record Topic<T>(
        String suffix,
        Wire<T> wire,
        String cleanup,
        Duration retention,
        @Nullable Long mostBytes) {
    private static final long GIB = 1L << 30;
    private static final String DELETE = TopicConfig.CLEANUP_POLICY_DELETE;
    private static final String COMPACT = TopicConfig.CLEANUP_POLICY_COMPACT;
    private static final String BOTH = COMPACT + "," + DELETE;
    private static final Duration WEEK = Duration.ofDays(7);

    /** Has no keys. */
    public static final Topic<Event> EVENTS =
            new Topic<>("events", new Wire<>(Event.class), DELETE, Duration.ofHours(6), 16 * GIB);

    /** Has no keys. */
    public static final Topic<Command> COMMANDS =
            new Topic<>("commands", new Wire<>(Command.class), DELETE, Duration.ofHours(1), GIB / 4);

    /** Keyed by the finding's id. Not compacted, so that a webhook that was down still gets every change. */
    public static final Topic<FindingChange> FINDINGS =
            new Topic<>("findings", new Wire<>(FindingChange.class), DELETE, WEEK, GIB);

    /** Keyed by the repair's id; a record for each change of state. The journal is the authority. */
    public static final Topic<RepairRecord> REPAIRS =
            new Topic<>("repairs", new Wire<>(RepairRecord.class), DELETE, WEEK, GIB);

    /** Keyed by the layer's id. */
    public static final Topic<Layer> LAYERS = new Topic<>("layers", new Wire<>(Layer.class), COMPACT, WEEK);

    /** Keyed by operation and step. */
    public static final Topic<Deadline> DEADLINES = new Topic<>("deadlines", new Wire<>(Deadline.class), COMPACT, WEEK);

    /** Keyed by the server's id and the request's. */
    public static final Topic<RequestTrace> REQUESTS =
            new Topic<>("requests", new Wire<>(RequestTrace.class), BOTH, WEEK, GIB);

    /** Keyed by host, and sealed with its key. The only topic that a spy may write. */
    public static final Topic<Report> REPORTS =
            new Topic<>("reports", new Wire<>(Report.class), DELETE, Duration.ofDays(1), GIB);

    /** Keyed by host, and sealed with its key. The only topic that a spy may read. */
    public static final Topic<Order> ORDERS =
            new Topic<>("orders", new Wire<>(Order.class), DELETE, Duration.ofHours(1), GIB / 4);

    /** Keyed by the entry's id. */
    public static final Topic<Trail.Entry> TRAIL =
            new Topic<>("trail", new Wire<>(Trail.Entry.class), DELETE, Duration.ofDays(400));

    /** Keyed by the stack's name. */
    public static final Topic<Topology> TOPOLOGIES =
            new Topic<>("topologies", new Wire<>(Topology.class), COMPACT, WEEK);

    /** Keyed by the flavor's name. */
    public static final Topic<Price> SPOT_PRICES = new Topic<>("spot-prices", new Wire<>(Price.class), COMPACT, WEEK);

    /** Keyed by the server's id. */
    public static final Topic<SpotServer> SPOT_SERVERS =
            new Topic<>("spot-servers", new Wire<>(SpotServer.class), COMPACT, WEEK);

    /** Keyed by the server's id. Not compacted, so that an owner's webhook that was down still gets every change. */
    public static final Topic<SpotChange> SPOT_CHANGES =
            new Topic<>("spot-changes", new Wire<>(SpotChange.class), DELETE, WEEK, GIB);

    /** Keyed as {@link LedgerEntry#key} says. */
    public static final Topic<LedgerEntry> SPOT_LEDGER =
            new Topic<>("spot-ledger", new Wire<>(LedgerEntry.class), BOTH, Duration.ofDays(400));

    public static final List<Topic<?>> ALL = List.of(
            EVENTS,
            COMMANDS,
            FINDINGS,
            REPAIRS,
            LAYERS,
            DEADLINES,
            REQUESTS,
            REPORTS,
            ORDERS,
            TRAIL,
            TOPOLOGIES,
            SPOT_PRICES,
            SPOT_SERVERS,
            SPOT_CHANGES,
            SPOT_LEDGER);

    public Topic(String suffix, Wire<T> wire, String cleanup, Duration retention) {
        this(suffix, wire, cleanup, retention, null);
    }

    /** The settings under which a topic with so many replicas loses nothing with one broker. */
    public static Map<String, String> durability(int replicas) {
        return replicas < 3
                ? Map.of(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false")
                : Map.of(
                        TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false",
                        TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, "2");
    }

    Map<String, String> config(int replicas) {
        var config = new HashMap<>(durability(replicas));
        config.put(TopicConfig.CLEANUP_POLICY_CONFIG, cleanup);
        config.put(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention.toMillis()));
        if (mostBytes != null) {
            config.put(TopicConfig.RETENTION_BYTES_CONFIG, String.valueOf(mostBytes));
        }
        // Kafka deletes and compacts only segments that are closed, and each start reads the compacted topics whole.
        config.put(
                TopicConfig.SEGMENT_MS_CONFIG,
                String.valueOf(retention.dividedBy(6).toMillis()));
        if (!cleanup.equals(DELETE)) {
            config.put(TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(16 << 20));
        }
        // A spy has no library for any codec that a cluster may prefer.
        config.put(TopicConfig.COMPRESSION_TYPE_CONFIG, "producer");
        return config;
    }
}
