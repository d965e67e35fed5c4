package org.tiercel.web;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A map whose entries run out. When it is full, the oldest makes room. */
final class Lapsing<V> {
    private record Kept<V>(V value, Instant until) {}

    private final int most;
    private final InstantSource clock;
    private final Map<String, Kept<V>> entries = new LinkedHashMap<>();

    Lapsing(int most, InstantSource clock) {
        this.most = most;
        this.clock = clock;
    }

    synchronized void put(String key, V value, Duration life) {
        entries.remove(key);
        entries.put(key, new Kept<>(value, clock.instant().plus(life)));
        if (entries.size() > most) {
            entries.remove(entries.keySet().iterator().next());
        }
    }

    synchronized Optional<V> get(String key) {
        return Optional.ofNullable(entries.get(key))
                .filter(kept -> clock.instant().isBefore(kept.until()))
                .map(Kept::value);
    }

    /** Of those that pass the test. */
    synchronized void keepNewest(int count, Predicate<V> test) {
        var keys = entries.entrySet().stream()
                .filter(entry -> test.test(entry.getValue().value()))
                .map(Map.Entry::getKey)
                .toList();
        keys.subList(0, Math.max(0, keys.size() - count)).forEach(entries::remove);
    }

    synchronized void remove(String key) {
        entries.remove(key);
    }
}
