package org.tiercel.ingest;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.Command;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.Subject;
import org.tiercel.core.Worker;
import org.tiercel.core.spy.Capping;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Spies;
import org.tiercel.rules.Sources;

/** Tiercel's end of the line to the spies: their reports become events, and commands become orders. */
public final class SpyRelay implements Spies, Capping, AutoCloseable {
    static final Subject SOURCE = new Subject(Subject.Type.CLOUD, Sources.SPIES, "the spies' reports");

    private final Pulses pulses = new Pulses();
    private final Continuity continuity = new Continuity();
    private final Census census = new Census();
    private final FirstLists firstLists = new FirstLists();
    private final Orders orders;
    private final ReportSights sights;
    private final List<Worker> workers;

    /**
     * Starts at once, and keeps trying while Kafka or its topics are missing.
     *
     * @param epoch of this node's lease, or 0 when it does not lead; must not block
     */
    public SpyRelay(Kafka kafka, TrustFolder trust, Outlet<Event> outlet, LongSupplier epoch, Meters meters) {
        Outlet<Event> events = batch -> {
            outlet.publish(batch);
            for (Event event : batch) {
                meters.count(Counter.EVENTS);
                if (event instanceof Event.Spied spied) {
                    census.hear(spied.report());
                    firstLists.hear(spied.report());
                }
            }
        };

        orders = new Orders(kafka, trust, pulses, epoch, meters);
        var reader = new ReportReader(kafka, trust, events, continuity, pulses, orders, meters);
        sights = new ReportSights(kafka, reader, continuity, events);
        workers = List.of(
                Worker.start("vouching for spies", Duration.ZERO, sights::look),
                Worker.start("reading spies", Duration.ZERO, reader::run),
                Worker.start("ordering spies", Duration.ZERO, orders::sendOne));
    }

    /** Does not block. */
    public void obey(Command command) {
        if (command instanceof Command.Reach reach) {
            orders.reach(reach);
        }
    }

    /** Why a report that came now might go unseen. */
    public Optional<String> obstacle() {
        return sights.obstacle();
    }

    @Override
    public Optional<Report.Beat> heard(String host) {
        return pulses.recent(host, System.nanoTime()).map(Pulses.Pulse::beat);
    }

    @Override
    public Duration listenedFor() {
        return continuity.length(Continuity.Moment.now());
    }

    @Override
    public CompletableFuture<Outcome> restart(String host, String layer, String process, long epoch) {
        return orders.act(host, new Order.Restart(layer, process), epoch);
    }

    @Override
    public Map<String, Set<String>> guests() {
        return census.current(this::heard);
    }

    @Override
    public boolean knowsGuests() {
        return firstLists.areComplete(listenedFor());
    }

    @Override
    public CompletableFuture<Outcome> endGuest(String host, String serverId, long epoch) {
        return orders.act(host, new Order.EndGuest(serverId), epoch);
    }

    @Override
    public CompletableFuture<Outcome> cap(String host, Order.Cap caps, long epoch) {
        return orders.act(host, caps, epoch);
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
        orders.close();
        sights.close();
    }
}
