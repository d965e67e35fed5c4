package org.tiercel.reconciler;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Wire;
import org.tiercel.core.Event;
import org.tiercel.core.Ids;
import org.tiercel.core.Layer;
import org.tiercel.core.Silence;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering.Refusal;

/** The silences, in ZooKeeper. The detectors learn of them from the events. */
final class Silences implements Silencing {
    static final int MOST = 500;
    static final Duration LONGEST = Duration.ofDays(30);
    private static final int LONGEST_NAME = 255;
    private static final int LONGEST_REASON = 200;
    private static final Duration REPEAT = Duration.ofMinutes(1);
    private static final Logger LOG = LoggerFactory.getLogger(Silences.class);

    record Stored(long version, List<Silence> silences) {}

    private final Register<Stored> stored;
    private final BooleanSupplier available;
    private final Outlet<Event> events;
    private final InstantSource clock;
    private String repeatedIn = "";
    private volatile Instant repeatAt = Instant.MIN;

    Silences(CuratorFramework zookeeper, BooleanSupplier available, Outlet<Event> events, InstantSource clock) {
        stored = new Register<>(zookeeper, "/silences", new Wire<>(Stored.class), new Stored(0, List.of()));
        this.available = available;
        this.events = events;
        this.clock = clock;
    }

    @Override
    public List<Silence> silences() throws Refusal {
        return Desk.ask(available.getAsBoolean(), this::standing);
    }

    List<Silence> standing() throws Exception {
        return standing(stored.read().silences());
    }

    private List<Silence> standing(List<Silence> all) {
        Instant now = clock.instant();
        return all.stream()
                .filter(silence -> now.isBefore(silence.endsAt()))
                .sorted(Comparator.comparing(Silence::endsAt).thenComparing(Silence::id))
                .toList();
    }

    @Override
    public Silence silence(String host, @Nullable String layer, Duration length, String reason) throws Refusal {
        require(isName(host), "a host's name has 1 to " + LONGEST_NAME + " printable characters");
        require(layer == null || isName(layer), "a layer's name has 1 to " + LONGEST_NAME + " printable characters");
        require(reason.length() <= LONGEST_REASON, "a reason has at most " + LONGEST_REASON + " characters");
        require(
                length.compareTo(Duration.ZERO) > 0 && length.compareTo(LONGEST) <= 0,
                "a silence lasts more than no time, and at most " + Words.of(LONGEST));
        Instant now = clock.instant();
        var silence = new Silence(Ids.of("s", UUID.randomUUID()), host, layer, reason, now, now.plus(length));
        publish(change(old -> {
            // A write whose answer was lost is made again.
            var others = old.stream()
                    .filter(other -> !other.id().equals(silence.id()))
                    .toList();
            if (others.size() >= MOST) {
                throw new Refusal(Refusal.Why.WRONG_STATE, "there are " + MOST + " silences already; end one first");
            }
            return Stream.concat(others.stream(), Stream.of(silence)).toList();
        }));
        LOG.debug("{} was silenced for {}", layer == null ? host : Layer.id(layer, host), Words.of(length));
        return silence;
    }

    @Override
    public Silence end(String silenceId) throws Refusal {
        Silence found = silences().stream()
                .filter(silence -> silence.id().equals(silenceId))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        Refusal.Why.NOT_FOUND, "there is no silence " + Words.printable(Words.shorten(silenceId, 64))));
        publish(change(old ->
                old.stream().filter(other -> !other.id().equals(silenceId)).toList()));
        LOG.debug("The silence {} was ended", silenceId);
        return new Silence(found.id(), found.host(), found.layer(), found.reason(), found.createdAt(), clock.instant());
    }

    /** The leader says it all again, for detectors that have lost their state or missed a change. */
    void repeat(Optional<String> lease) throws Exception {
        if (lease.isPresent()
                && !(lease.get().equals(repeatedIn) && clock.instant().isBefore(repeatAt))) {
            send(stored.change(old -> next(old, old.silences()), lease.get()));
            repeatedIn = lease.get();
            repeatAt = clock.instant().plus(REPEAT);
        }
    }

    private Stored change(Register.Change<List<Silence>> change) throws Refusal {
        return Desk.ask(
                available.getAsBoolean(),
                () -> stored.change(old -> next(old, change.of(standing(old.silences()))), null));
    }

    private Stored next(Stored old, List<Silence> silences) {
        return new Stored(Epoch.after(old.version(), clock.instant()), standing(silences));
    }

    private void publish(Stored list) throws Refusal {
        try {
            send(list);
        } catch (IOException | InterruptedException e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            repeatAt = Instant.MIN;
            throw new Refusal(
                    Refusal.Why.UNAVAILABLE,
                    "the change is stored and binds repairs, but the detectors have not been told yet: "
                            + Words.cause(e));
        }
    }

    private void send(Stored list) throws IOException, InterruptedException {
        events.publish(List.of(new Event.Silenced(clock.instant(), list.version(), list.silences())));
    }

    private static boolean isName(String name) {
        return !name.isBlank()
                && name.length() <= LONGEST_NAME
                && Words.printable(name).equals(name);
    }

    private static void require(boolean condition, String rule) throws Refusal {
        if (!condition) {
            throw new Refusal(Refusal.Why.BAD_INPUT, rule);
        }
    }
}
