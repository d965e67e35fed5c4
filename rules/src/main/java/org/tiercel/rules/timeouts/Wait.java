package org.tiercel.rules.timeouts;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How long a step can take before it gives up.
 *
 * @param seconds zero if it never does
 * @param what the step, as the object of a sentence
 */
record Wait(double seconds, String what, List<Reading> readings) {

    static Wait of(Config config, Setting setting, String what) {
        return config.has(setting)
                ? new Wait(Math.max(0, config.number(setting)), what, List.of(config.get(setting)))
                : new Wait(0, what, List.of());
    }

    /** keystoneauth takes a timeout for a failed connection, and pauses before each retry: 0.5 s, doubling to 60. */
    static Wait ofSession(Config config, Setting timeout, Setting retries, String what) {
        double count = config.number(retries);
        double pauses = 0.5 * (Math.pow(2, Math.min(count, 7)) - 1) + 60 * Math.max(0, count - 7);
        return retried(config, timeout, retries, pauses, what);
    }

    /** Nova's and Cinder's clients of Glance pause for a second. */
    static Wait ofGlance(Config config, Setting timeout, Setting retries, String what) {
        return retried(config, timeout, retries, config.number(retries), what);
    }

    private static Wait retried(Config config, Setting timeout, Setting retries, double pauses, String what) {
        double tries = config.number(retries) + 1;
        return new Wait(
                config.get(timeout).bounds() ? config.number(timeout) * tries + pauses : 0,
                tries == 1 ? what : "%s (%s tries and their pauses)".formatted(what, Setting.number(tries)),
                List.of(config.get(timeout), config.get(retries)));
    }

    /** Nova looks once more than it retries, and sleeps after every look. */
    static Wait forVolume(Config compute) {
        return new Wait(
                (compute.number(Setting.VOLUME_RETRIES) + 1) * compute.number(Setting.VOLUME_INTERVAL),
                "the wait for a new volume",
                List.of(compute.get(Setting.VOLUME_RETRIES), compute.get(Setting.VOLUME_INTERVAL)));
    }

    static Wait longest(List<Config> configs, Function<Config, Wait> wait) {
        return configs.stream()
                .map(wait)
                .max(Comparator.comparingDouble(Wait::seconds))
                .orElse(new Wait(0, "nothing", List.of()));
    }

    Wait then(Wait next, String both) {
        return new Wait(
                seconds + next.seconds,
                both,
                Stream.concat(readings.stream(), next.readings.stream()).toList());
    }

    /** A round number that outlasts it by at least 5 s. */
    double outlasted() {
        return Math.ceil((seconds + 5) / 10) * 10;
    }
}
