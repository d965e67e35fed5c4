package org.tiercel.rules;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One service's part in an operation: how the request gets there, and what shows that it has.
 *
 * @param casts the RPC methods that carry it there; none for a call, whose caller waits and is told of a failure
 * @param handlers the events that the receiver records in the server's action; the first goes with the first cast
 * @param notifications the versioned event types, less {@code .start}, {@code .end} or {@code .error}
 * @param working the task states that the receiver sets, in order
 */
public record Hop(
        boolean onCompute,
        List<String> casts,
        List<String> handlers,
        List<String> notifications,
        List<String> working) {

    /** Nova names a compute's event after the method. */
    static Hop compute(String... casts) {
        var handlers = Stream.of(casts).map(cast -> "compute_" + cast).toList();
        return new Hop(true, List.of(casts), handlers, List.of(), List.of());
    }

    static Hop conductor(String... casts) {
        return new Hop(false, List.of(casts), List.of(), List.of(), List.of());
    }

    Hop recording(String... events) {
        return new Hop(onCompute, casts, List.of(events), notifications, working);
    }

    Hop notifying(String... types) {
        var stems = Stream.of(types).map(type -> "instance." + type).toList();
        return new Hop(onCompute, casts, handlers, stems, working);
    }

    Hop setting(String... taskStates) {
        return new Hop(onCompute, casts, handlers, notifications, List.of(taskStates));
    }

    /** The event that is the receipt of one of its casts. */
    Optional<String> handlerOf(String cast) {
        int index = casts.indexOf(cast);
        return index >= 0 && index < handlers.size() ? Optional.of(handlers.get(index)) : Optional.empty();
    }

    /** Whether a handler, notification or task state of this name shows the receiver at work. */
    boolean isShownBy(String name) {
        return handlers.contains(name) || working.contains(name) || notifications.contains(stem(name));
    }

    static String stem(String eventType) {
        return eventType.substring(0, Math.max(0, eventType.lastIndexOf('.')));
    }
}
