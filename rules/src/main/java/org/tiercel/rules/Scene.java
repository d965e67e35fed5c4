package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.ServiceId;

/**
 * What can be seen at one tick.
 *
 * @param sources none in a replay
 */
record Scene(Ledger ledger, Instant now, List<String> sources) {

    /** A recording is taken to be whole, and there is no cloud to ask. */
    boolean isReplay() {
        return sources.isEmpty();
    }

    @Nullable
    String busOf(@Nullable ServiceId service) {
        return service == null
                ? null
                : ledger.services.find(service.id()).map(Ledger.Presence::bus).orElse(null);
    }

    /** Whether the service's bus is in sight and passes the test. Where its bus is unknown, all must. */
    boolean bus(@Nullable ServiceId service, Predicate<Sighting> test) {
        String bus = busOf(service);
        if (bus != null && sources.contains(bus)) {
            return passes(bus, test);
        }
        return sources.stream().filter(Sources::isBus).allMatch(source -> passes(source, test));
    }

    private boolean passes(String source, Predicate<Sighting> test) {
        Sighting sighting = ledger.sights.get(source);
        return sighting != null && sighting.isClear(now) && test.test(sighting);
    }

    /** Whether absence means anything just now. */
    boolean sees(@Nullable ServiceId service) {
        return isReplay()
                || (bus(service, any -> true)
                        && ledger.sights
                                .find(Sources.API)
                                .filter(api -> api.isClear(now))
                                .isPresent());
    }

    boolean hasMissedNothingSince(@Nullable ServiceId service, Instant when) {
        return bus(service, sighting -> !sighting.last().since().isAfter(when));
    }

    /** Whether the servers have been listed since the last gap, so that work begun in the gap is known. */
    boolean knowsAllWorkOf(ServiceId service) {
        return isReplay()
                || ledger.sights
                        .find(Sources.SERVERS)
                        .filter(servers ->
                                hasMissedNothingSince(service, servers.last().since()))
                        .isPresent();
    }

    /** A probe from before a gap says nothing of the present. */
    Optional<Probing> probing(ServiceId service) {
        return ledger.probes
                .find(service.id())
                .filter(probing -> hasMissedNothingSince(service, probing.last().beganAt()));
    }

    /** Whether its latest probe began after that time, and found it well. */
    boolean isWellSince(ServiceId service, Instant when) {
        return probing(service).filter(probing -> probing.isGoodSince(when)).isPresent();
    }

    Optional<Event.Registration> calledDown(ServiceId service) {
        return ledger.registrations
                .find(service.id())
                .filter(known -> !known.service().up());
    }

    Ground ground() {
        return new Ground(this);
    }

    boolean passed(Instant since, Duration wait) {
        return Patience.passed(since, wait, now);
    }

    /** One write may have slipped through just before a stall, so only a recent one shows that there is none. */
    Instant latelyAfter(Instant when) {
        return Patience.later(when, now.minus(Patience.TWO_REPORTS));
    }

    static Evidence evidence(Event.Registration registration) {
        var service = registration.service();
        String state = service.forcedDown() ? "forced down" : service.up() ? "up" : "down";
        return new Evidence(
                registration.at(),
                Evidence.Source.API,
                "Nova calls " + ServiceId.compute(service.host()) + " " + state);
    }
}
