package org.tiercel.reconciler;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.tiercel.core.Words;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.reconciler.FenceAgent.Power;

/** Asks the power controllers, and remembers each one's last answer for a moment. */
final class PowerReadings {
    /** How old an answer may be at the call that rests on it. */
    static final Duration FRESH = Duration.ofSeconds(5);
    /** Less, to leave time for the journal. */
    private static final Duration REUSED = Duration.ofSeconds(3);

    record Reading(Instant askedAt, Instant answeredAt, Power power, String detail) {}

    private final Surroundings around;
    private final Function<FenceDevice, PowerSwitch> switches;
    private final Map<String, Reading> latest = new ConcurrentHashMap<>();

    PowerReadings(Surroundings around, Function<FenceDevice, PowerSwitch> switches) {
        this.around = around;
        this.switches = switches;
    }

    static String noDevice(String host) {
        return "no fence agent is set for it under fencing.hosts." + Words.printable(host);
    }

    FenceAgent.Answer cut(String host) throws InterruptedException {
        latest.remove(host);
        FenceDevice device = around.recovery().fences().get(host);
        return device == null
                ? new FenceAgent.Answer(Power.UNKNOWN, noDevice(host))
                : switches.apply(device).off();
    }

    Reading read(String host) throws InterruptedException {
        Instant askedAt = around.now();
        FenceDevice device = around.recovery().fences().get(host);
        var answer = device == null
                ? new FenceAgent.Answer(Power.UNKNOWN, noDevice(host))
                : switches.apply(device).status();
        var reading = new Reading(askedAt, around.now(), answer.power(), answer.detail());
        latest.put(host, reading);
        return reading;
    }

    Reading recent(String host) throws InterruptedException {
        var known = within(REUSED, host);
        return known.isPresent() ? known.get() : read(host);
    }

    /** The last check before a force-down or an evacuation. A heartbeat outweighs the controller, which may be another host's. */
    boolean isSurelyOff(String host) {
        return within(FRESH, host)
                        .filter(reading -> reading.power() == Power.OFF)
                        .isPresent()
                && around.isSilent(host);
    }

    /** After the clock was set back, an answer's age is unknown. */
    private Optional<Reading> within(Duration age, String host) {
        return Optional.ofNullable(latest.get(host))
                .filter(reading -> !around.hasPassed(age, reading.answeredAt())
                        && !reading.answeredAt().isAfter(around.now()));
    }
}
