package org.tiercel.trials.scale;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.core.ServiceId;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

/** What the spy of one simulated host knows and says. It watches three services and the guests. */
final class Spy {
    private static final int MOST_ENTRIES = 100;

    private record Logged(long number, long uptime, Happening what) {}

    final HostKey key;
    private final String run = UUID.randomUUID().toString();
    private final String log = UUID.randomUUID().toString();
    private final List<String> addresses;
    private final long began;
    private final List<Watched> layers = new ArrayList<>();
    private final Set<String> guests = new HashSet<>();
    private final List<Logged> unacknowledged = new ArrayList<>();
    private long listedInMinute = -1;
    private long logged;
    private long epoch;

    Spy(HostKey key, int number) {
        this.key = key;
        addresses = List.of(key.host() + ".invalid:9475");
        // Real spies do not start together, so their lists of guests do not come together.
        began = System.nanoTime() - TimeUnit.SECONDS.toNanos(number % 60);
        Stream.of(ServiceId.COMPUTE, "libvirtd", "neutron-openvswitch-agent")
                .forEach(name -> layers.add(running(name)));
    }

    private static Watched running(String layer) {
        return new Watched(layer, UUID.randomUUID() + ":4711:1234567", Condition.RUNNING, "process 4711 runs", false);
    }

    synchronized Report.Beat beat() {
        long uptime = uptime();
        long minute = TimeUnit.MILLISECONDS.toMinutes(uptime);
        var ids = minute == listedInMinute ? null : List.copyOf(guests);
        listedInMinute = minute;
        return new Report.Beat(
                key.host(), run, uptime, 1000, epoch, addresses, log, logged, List.copyOf(layers), guests.size(), ids);
    }

    synchronized void computeCrashed() {
        compute(new Watched(
                ServiceId.COMPUTE,
                layers.get(0).process(),
                Condition.CRASHED,
                "process 4711 was killed by SIGKILL",
                false));
    }

    synchronized void computeStarted() {
        compute(running(ServiceId.COMPUTE));
    }

    private void compute(Watched now) {
        layers.set(0, now);
        log(new Happening.LayerChanged(now));
    }

    /** @return whether it is news, as opposed to what the spy found at its start */
    synchronized boolean guest(String serverId, boolean runs) {
        boolean news = (runs ? guests.add(serverId) : guests.remove(serverId)) && listedInMinute >= 0;
        if (news) {
            log(
                    runs
                            ? new Happening.GuestStarted(serverId)
                            : new Happening.GuestExited(serverId, Condition.STOPPED, "it was stopped"));
        }
        return news;
    }

    private void log(Happening what) {
        unacknowledged.add(new Logged(++logged, uptime(), what));
    }

    synchronized Optional<Report.Batch> batch() {
        long now = uptime();
        var entries = unacknowledged.stream()
                .limit(MOST_ENTRIES)
                .map(entry -> new Report.Entry(entry.number(), now - entry.uptime(), entry.what()))
                .toList();
        return entries.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Report.Batch(key.host(), run, now, log, entries, unacknowledged.size() > entries.size()));
    }

    synchronized void acknowledged(Report.Batch batch) {
        long last = batch.entries().get(batch.entries().size() - 1).number();
        unacknowledged.removeIf(entry -> entry.number() <= last);
    }

    /** Every probe succeeds, since no simulated host loses its power or its network. */
    synchronized Optional<Report> obey(Order order) {
        if (!order.run().equals(run) || order.epoch() < epoch || order.expires() < uptime()) {
            return Optional.empty();
        }
        epoch = order.epoch();
        var outcome = order.task() instanceof Order.Reach || order.task() instanceof Order.Greet
                ? new Outcome(Outcome.Result.DONE, "its spy answered")
                : new Outcome(Outcome.Result.REFUSED, "the spy's settings do not allow it");
        return Optional.of(new Report.Answer(key.host(), run, uptime(), order.id(), outcome));
    }

    private long uptime() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
    }
}
