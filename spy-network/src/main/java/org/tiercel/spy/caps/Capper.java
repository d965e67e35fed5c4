package org.tiercel.spy.caps;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.spy.watch.Commands;
import org.tiercel.spy.watch.Guest;

/**
 * Keeps each guest at the cap that was last ordered, until that lapses. It stores nothing: a limit says itself whether
 * it is Tiercel's, and no other is ever changed.
 */
public final class Capper implements Caps {
    public static final Duration TICK = Duration.ofMillis(250);

    /** After a start, the caps of the last run stand for this long, in which Tiercel will order them again. */
    static final long GRACE_MILLIS = 30_000;

    private static final Logger LOG = LoggerFactory.getLogger(Capper.class);
    private static final long RETRY_MILLIS = 2000;
    private static final long IDLE_RETRY_MILLIS = 60_000;
    private static final int MOST_UNMET = 500;

    private final Throttle throttle;
    private final Supplier<List<Guest>> guests;
    private final LongSupplier uptime;

    /** What each guest was last seen or made to have. A limit that is not Tiercel's counts as none. */
    private final Map<Guest, Bandwidth> known = new HashMap<>();

    private final Map<Guest, Long> retryAt = new HashMap<>();
    private Map<String, Integer> ordered = Map.of();
    private long lapsesAt;
    private long graceEnds;
    private boolean released;

    Capper(Throttle throttle, Supplier<List<Guest>> guests, LongSupplier uptime) {
        this.throttle = throttle;
        this.guests = guests;
        this.uptime = uptime;
        graceEnds = uptime.getAsLong() + GRACE_MILLIS;
    }

    /** @param folder the spy's own */
    public static Optional<Capper> of(
            CapOptions options, Path folder, Supplier<List<Guest>> guests, LongSupplier uptime) {
        Optional<Throttle> throttle = switch (options.means()) {
            case OFF -> Optional.empty();
            case CGROUPS -> Optional.of(new Cgroups(Path.of("/proc")));
            case LIBVIRT -> Optional.of(new Libvirt(Commands.onPath(folder), options.virsh()));
        };
        return throttle.map(way -> new Capper(way, guests, uptime));
    }

    @Override
    public synchronized Outcome hold(Order.Cap order) throws InterruptedException {
        if (released) {
            return new Outcome(Outcome.Result.REFUSED, "the spy is stopping");
        }
        ordered = Map.copyOf(order.millicores());
        lapsesAt = uptime.getAsLong() + order.holdMillis();
        graceEnds = 0;
        var unmet = new TreeMap<String, String>();
        List<Guest> running = guests.get();
        ordered.keySet().forEach(serverId -> unmet.put(serverId, "the spy sees no such guest"));
        running.forEach(guest -> unmet.remove(guest.serverId()));
        for (Guest guest : running) {
            // Each order reads a cap again, since systemd or a person may have undone it.
            if (ordered.containsKey(guest.serverId()) || isCapped(guest)) {
                settle(guest).ifPresent(cause -> unmet.put(guest.serverId(), cause));
            }
        }
        if (unmet.size() > MOST_UNMET) {
            return new Outcome(Outcome.Result.FAILED, unmet.firstEntry().getValue());
        }
        return new Outcome(Outcome.Result.DONE, "", unmet);
    }

    /** Caps the guests that have started, and lifts what has lapsed or was never ordered here. */
    public void tick() throws InterruptedException {
        List<Guest> running = guests.get();
        synchronized (this) {
            Set<Guest> present = Set.copyOf(guests.get());
            known.keySet().retainAll(present);
            retryAt.keySet().retainAll(present);
            if (!ordered.isEmpty() && uptime.getAsLong() >= lapsesAt) {
                LOG.warn("Tiercel has not renewed the caps, so they lapse");
                ordered = Map.of();
            }
        }
        for (Guest guest : running) {
            // A guest at a time, so that an order need not wait for them all.
            synchronized (this) {
                if (!released && isDue(guest)) {
                    settle(guest);
                }
            }
        }
    }

    /** For good: with no spy, nothing would ever lift them. */
    public synchronized void release() throws InterruptedException {
        released = true;
        ordered = Map.of();
        for (Guest guest : guests.get()) {
            if (isCapped(guest) || (!known.containsKey(guest) && !retryAt.containsKey(guest))) {
                settle(guest);
            }
        }
    }

    private boolean isDue(Guest guest) {
        long now = uptime.getAsLong();
        return now >= graceEnds
                && now >= retryAt.getOrDefault(guest, 0L)
                && (retryAt.containsKey(guest) || !wanted(guest).equals(known.get(guest)));
    }

    private boolean isCapped(Guest guest) {
        return known.getOrDefault(guest, Bandwidth.UNLIMITED).limits();
    }

    private Bandwidth wanted(Guest guest) {
        Integer millicores = ordered.get(guest.serverId());
        return millicores == null ? Bandwidth.UNLIMITED : Bandwidth.of(millicores);
    }

    /** @return why the guest is not as it should be */
    private Optional<String> settle(Guest guest) throws InterruptedException {
        Bandwidth wanted = wanted(guest);
        try {
            Bandwidth found = throttle.read(guest);
            Bandwidth own = found.isTiercels() ? found : Bandwidth.UNLIMITED;
            known.put(guest, own);
            if (wanted.limits() && found.limits() && !found.isTiercels()) {
                throw new IOException("the guest has a limit that is not Tiercel's");
            }
            if (!wanted.equals(own)) {
                // A write that seems to fail may have been made.
                known.put(guest, wanted.limits() ? wanted : own);
                throttle.write(guest, wanted);
                known.put(guest, wanted);
                LOG.info(
                        "The guest of {} {}",
                        guest.serverId(),
                        wanted.limits()
                                ? "is capped at " + ordered.get(guest.serverId()) + " millicores"
                                : "is no longer capped");
            }
            retryAt.remove(guest);
            return Optional.empty();
        } catch (IOException e) {
            boolean matters = wanted.limits() || isCapped(guest);
            String cause = Words.shorten(Words.printable(String.valueOf(e.getMessage())), 300);
            long pause = matters ? RETRY_MILLIS : IDLE_RETRY_MILLIS;
            if (retryAt.put(guest, uptime.getAsLong() + pause) == null && matters) {
                LOG.warn("The cap of {} cannot be {}: {}", guest.serverId(), wanted.limits() ? "set" : "lifted", cause);
            }
            return Optional.of(cause);
        }
    }
}
