package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Operation;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.RepairKind;

/** How each operation of a server looks on the bus and in the API. The detectors know them only through its rows. */
public final class OperationTable {
    public static final String BUILDING = "building";
    public static final String BUILD_CAST = "build_and_run_instance";
    public static final String RESCHEDULE_CAST = "build_instances";

    /** The conductor's first act on a new build or a move is this call to the scheduler, which serves as its receipt. */
    public static final String SCHEDULER_CALL = "select_destinations";

    /** The destination's handler for the last step of a live migration. */
    public static final String ARRIVAL = "compute_post_live_migration_at_destination";

    /**
     * @param action its name in {@code os-instance-actions}
     * @param accepted the task states that stand before a compute has it; the first is the usual one. None where the
     *     operation sets no task state
     * @param hops the services that it passes through, in order
     * @param resembles operations whose signs it gives too, under its own request id
     * @param roams whether the compute at work may be another than the server's host
     * @param repair what brings the server to a stable state when the request goes nowhere
     */
    public record Row(
            Operation operation,
            String action,
            List<String> accepted,
            List<Hop> hops,
            Set<Operation> resembles,
            boolean roams,
            RepairKind repair) {

        Row lookingLike(Operation other) {
            return new Row(operation, action, accepted, hops, Set.of(other), roams, repair);
        }

        Row roaming() {
            return new Row(operation, action, accepted, hops, resembles, true, repair);
        }

        public List<String> casts() {
            return all(Hop::casts);
        }

        public List<String> handlers() {
            return all(Hop::handlers);
        }

        public List<String> working() {
            return all(Hop::working);
        }

        private List<String> all(Function<Hop, List<String>> names) {
            return hops.size() == 1
                    ? names.apply(hops.get(0))
                    : hops.stream().flatMap(hop -> names.apply(hop).stream()).toList();
        }

        public boolean setsTask() {
            return !accepted.isEmpty();
        }

        /** The name of the step before any compute is at work. */
        String firstStep() {
            return setsTask() ? accepted.get(0) : hops.get(0).handlers().get(0).substring("compute_".length());
        }

        boolean isWorking(String taskState) {
            return any(Hop::working, taskState);
        }

        boolean sets(@Nullable String taskState) {
            return taskState != null && (accepted.contains(taskState) || any(Hop::working, taskState));
        }

        private boolean any(Function<Hop, List<String>> names, String name) {
            for (Hop hop : hops) {
                if (names.apply(hop).contains(name)) {
                    return true;
                }
            }
            return false;
        }

        boolean covers(Operation other) {
            return operation == other || resembles.contains(other);
        }

        boolean beginsAtConductor() {
            return !hops.get(0).onCompute();
        }

        /** Whether one compute hands it on to another. */
        boolean isRelayed() {
            return hops.size() > (beginsAtConductor() ? 2 : 1);
        }

        int hopOfCast(String method, boolean toCompute) {
            return hop(hop -> hop.onCompute() == toCompute && hop.casts().contains(method));
        }

        /** What no hop is known by shows at least that the first has begun. */
        int hopShownBy(String name) {
            return hops.size() == 1 ? 0 : hop(hop -> hop.isShownBy(name));
        }

        private int hop(Predicate<Hop> test) {
            for (int place = 0; place < hops.size(); place++) {
                if (test.test(hops.get(place))) {
                    return place;
                }
            }
            return 0;
        }

        /** Whether the request goes on at another service once this handler has returned. */
        boolean isHandedOnBy(String handler) {
            return isRelayed() && handlers().contains(handler) && hopShownBy(handler) < hops.size() - 1;
        }

        /** Whether the request is over once this handler has returned. */
        boolean isEndedBy(String handler) {
            return operation == Operation.LIVE_MIGRATE ? handler.equals(ARRIVAL) : !isHandedOnBy(handler);
        }
    }

    private static final Map<Operation, Row> BY_OPERATION =
            ServerOperations.ROWS.stream().collect(Collectors.toUnmodifiableMap(Row::operation, row -> row));

    private static final Map<String, Row> BY_CAST = index(Row::casts);
    private static final Map<String, Row> BY_HANDLER = index(Row::handlers);
    private static final Map<String, Row> BY_NOTIFICATION = index(row -> row.all(Hop::notifications));
    private static final Map<String, Row> BY_TASK = index(row ->
            Stream.concat(row.accepted().stream(), row.working().stream()).toList());

    private OperationTable() {}

    /** Of the rows that share a name, the first has it. */
    private static Map<String, Row> index(Function<Row, List<String>> names) {
        var index = new HashMap<String, Row>();
        ServerOperations.ROWS.forEach(row -> names.apply(row).forEach(name -> index.putIfAbsent(name, row)));
        return index;
    }

    /** @param operation of a server */
    public static Row of(Operation operation) {
        return requireNonNull(BY_OPERATION.get(operation));
    }

    /** Whether signs of the two, under one request id, are of one request. */
    static boolean areAlike(Operation one, Operation other) {
        return of(one).covers(other) || of(other).covers(one);
    }

    public static Optional<Row> byCast(String method) {
        return Optional.ofNullable(BY_CAST.get(method));
    }

    /** The event that shows a compute's receipt of the cast, whether or not a row has it. */
    public static String handlerOf(String castToCompute) {
        return castToCompute.equals(BUILD_CAST) ? ServerOperations.BUILD_HANDLER : "compute_" + castToCompute;
    }

    static Optional<Row> byHandler(String handler) {
        return Optional.ofNullable(BY_HANDLER.get(handler));
    }

    /** Also by a handler that only its end makes known. */
    static Optional<Row> byFinished(String handler) {
        return handler.equals(ARRIVAL) ? Optional.of(of(Operation.LIVE_MIGRATE)) : byHandler(handler);
    }

    public static Optional<Row> byNotification(String type) {
        return Optional.ofNullable(BY_NOTIFICATION.get(Hop.stem(type)));
    }

    static Optional<Row> byTask(@Nullable String taskState) {
        return Optional.ofNullable(taskState).map(BY_TASK::get);
    }

    static Optional<Row> byAction(@Nullable ServerAction action) {
        return find(row -> action != null && row.action().equals(action.name()));
    }

    /**
     * The operation that a server in these states seems to be going through. An unshelve shares task states with a
     * build and a start, and a build has none for a moment, so the VM state decides those.
     */
    public static Optional<Row> underWay(@Nullable String vmState, @Nullable String taskState) {
        Row unshelve = of(Operation.UNSHELVE);
        if (vmState != null && vmState.startsWith("shelved") && unshelve.sets(taskState)) {
            return Optional.of(unshelve);
        }
        return byTask(taskState)
                .filter(row -> row.operation() != Operation.CREATE)
                .or(() -> BUILDING.equals(vmState) ? Optional.of(of(Operation.CREATE)) : Optional.empty());
    }

    public static Optional<Row> underWay(Server server) {
        return underWay(server.vmState(), server.taskState());
    }

    /** With the server's latest action, which tells apart those that look alike and shows those that set no task. */
    public static Optional<Row> underWay(Snapshot snapshot) {
        Server server = snapshot.server();
        var action = snapshot.action();
        var asked = byAction(action);
        var seeming = underWay(server);
        if (seeming.isPresent()) {
            return asked.filter(row -> row.covers(seeming.get().operation())).or(() -> seeming);
        }
        boolean unfinished = action != null
                && (action.steps().isEmpty() || action.steps().stream().anyMatch(step -> !step.finished()));
        return asked.filter(row -> !row.setsTask() && unfinished && server.taskState() == null)
                .filter(row -> row.operation() != Operation.CONFIRM_RESIZE
                        || server.vmState().equals("resized"));
    }

    /** Whether this handler counts against its compute's limit on builds. */
    static boolean takesSlot(String handler) {
        return handler.equals(ServerOperations.BUILD_HANDLER)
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
        return ServerOperations.ROWS.stream().filter(test).findFirst();
    }
}
