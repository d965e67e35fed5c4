package org.tiercel.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.ServiceId;

/**
 * One thing known of a request. A request is the set of its marks, so their order and number change nothing.
 *
 * @param service who got the cast, or is at work
 * @param worker that service's process
 * @param attempt for a build's cast, how many computes it has been given to
 */
record Mark(
        Kind kind,
        String name,
        @Nullable ServiceId service,
        @Nullable String worker,
        int attempt,
        Instant at) {
    enum Kind {
        /** A notification showed the operation's task state. It may belong to another request, such as a rename. */
        TASK,
        CAST,
        RECEIPT,
        SCHEDULED,
        STARTED,
        /** The API showed it under way; timed by the start of its action. */
        LISTED,
        /** The API showed that a service had begun it. */
        BEGUN,
        /** A handler ended, having handed the request on. */
        PASSED,
        /** The image that it is to fill; named by the image's id. */
        IMAGE,
        /** A handler ended. A build may yet go to another compute. */
        FINISHED,
        /** The API showed its task state well after a handler ended: the handler failed to clear it. */
        LINGERS,
        /** A notification showed its task state gone. */
        CLEARED,
        /** The API showed it over; named by the VM state. */
        OVER
    }

    static Mark of(Kind kind, String name, @Nullable ServiceId service, Instant at) {
        return new Mark(kind, name, service, null, 0, at);
    }

    boolean is(Kind one) {
        return kind == one;
    }

    boolean is(Kind one, Kind other) {
        return kind == one || kind == other;
    }

    boolean repeats(Mark other) {
        return kind == other.kind
                && equals(new Mark(other.kind, other.name, other.service, other.worker, other.attempt, at));
    }

    boolean onCompute() {
        return service != null && service.isCompute();
    }

    Evidence evidence() {
        String on = service == null ? "" : " on " + service.place();
        return switch (kind) {
            case TASK -> new Evidence(at, Evidence.Source.NOTIFICATION, "the task is " + name + on);
            case CAST -> new Evidence(at, Evidence.Source.CAST, name + " was cast to " + service);
            case RECEIPT -> new Evidence(at, Evidence.Source.RECEIPT, service + " began " + name);
            case SCHEDULED, STARTED -> new Evidence(at, Evidence.Source.NOTIFICATION, name + on);
            case LISTED -> new Evidence(at, Evidence.Source.API, "Nova accepted the request to " + name);
            case BEGUN -> new Evidence(at, Evidence.Source.API, "the action has the event " + name + on);
            case FINISHED ->
                new Evidence(at, worker == null ? Evidence.Source.NOTIFICATION : Evidence.Source.RECEIPT, name + on);
            case PASSED ->
                new Evidence(
                        at, worker == null ? Evidence.Source.API : Evidence.Source.RECEIPT, name + " finished" + on);
            case IMAGE -> new Evidence(at, Evidence.Source.CAST, "its image is " + name);
            case LINGERS -> new Evidence(at, Evidence.Source.API, "the task still stands");
            case CLEARED -> new Evidence(at, Evidence.Source.NOTIFICATION, "the task ended, in the state " + name);
            case OVER -> new Evidence(at, Evidence.Source.API, "the request is over, and the server is " + name);
        };
    }
}
