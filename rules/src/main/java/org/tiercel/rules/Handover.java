package org.tiercel.rules;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.ServiceId;
import org.tiercel.rules.Position.Phase;

/** Whether the API or the conductor has failed to pass a request on, and whether it may yet do so. */
record Handover(RequestRules rules) {
    boolean hasFailed(Reporting computes) {
        ServiceId conductor = position().owner();
        return unsent().isPresent()
                || (conductor != null && build().isShown(computes) && scene().isWellSince(conductor, build().due()));
    }

    /** The API may have been waiting for a broker that has only just come back. */
    Optional<Unsent> unsent() {
        if (position().phase() != Phase.ACCEPTED || scene().isReplay()) {
            return Optional.empty();
        }
        return Unsent.of(rules.track(), rules.request())
                .filter(unsent -> scene().bus(null, bus -> bus.hasLongBeenClear(scene().now())))
                .filter(unsent -> !scene().ground().isSilenced(ServiceId.compute(unsent.host())))
                .filter(unsent -> !unsent.recorded() || holdsNoCast(conductors()));
    }

    /** Whose answer the second look needs. */
    List<ServiceId> witnesses() {
        ServiceId conductor = position().owner();
        if (conductor != null) {
            return List.of(conductor);
        }
        return unsent().filter(Unsent::recorded).isPresent() ? conductors() : List.of();
    }

    /** Nothing tells which of them the API would have cast to. */
    private List<ServiceId> conductors() {
        return scene().sources().stream()
                .map(ServiceId::conductor)
                .filter(conductor -> scene().busOf(conductor) != null)
                .toList();
    }

    private boolean holdsNoCast(List<ServiceId> conductors) {
        Instant sent = position().since().plus(Patience.UNWITNESSED);
        return !conductors.isEmpty() && conductors.stream().allMatch(conductor -> scene().isWellSince(conductor, sent));
    }

    /** The sender needs milliseconds from its word of the task to the cast. */
    Optional<Evidence> crash() {
        return scene().ground()
                .crashAround(
                        rules.isBuild() ? ServiceId.CONDUCTOR : ServiceId.API,
                        position().since());
    }

    /**
     * Whether a process that lives may hold a request which no compute has begun. An API that is cut off from the broker
     * waits at its word of the task, which bears the request's id, or else at the cast.
     */
    boolean mayGoOn(Reason reason) {
        ServiceId conductor = position().owner();
        if (conductor == null) {
            return rules.request().id() == null
                    || (unsent().filter(Unsent::recorded).isPresent() && crash().isEmpty());
        }
        return reason == Reason.NEVER_SENT ? mayHoldBuild(conductor) : !rules.hasOneWorker(conductor);
    }

    /** A conductor that cannot reach a cell's own bus waits there for ever, and does its other work meanwhile. */
    private boolean mayHoldBuild(ServiceId conductor) {
        boolean accountedFor = rules.hasOneWorker(conductor)
                || crash().isPresent()
                || scene().ledger().livesOf(conductor).wasHeardAfter(position().worker(), build().due());
        return !accountedFor || conductors().size() > 1;
    }

    private UncastBuild build() {
        return new UncastBuild(scene(), rules.track(), rules.request(), position());
    }

    private Scene scene() {
        return rules.scene();
    }

    private Position position() {
        return rules.position();
    }
}
