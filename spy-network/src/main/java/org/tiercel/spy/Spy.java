package org.tiercel.spy;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.BadInput;
import org.tiercel.core.Daemons;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;
import org.tiercel.core.spy.Happening;
import org.tiercel.spy.caps.Capper;
import org.tiercel.spy.link.Clients;
import org.tiercel.spy.link.Downlink;
import org.tiercel.spy.link.PassSource;
import org.tiercel.spy.link.Run;
import org.tiercel.spy.link.Uplink;
import org.tiercel.spy.log.Moment;
import org.tiercel.spy.log.SpyFolder;
import org.tiercel.spy.log.SpyLog;
import org.tiercel.spy.orders.Epochs;
import org.tiercel.spy.orders.OrderDesk;
import org.tiercel.spy.probe.Greeter;
import org.tiercel.spy.probe.PeerAddress;
import org.tiercel.spy.watch.WatchOptions;
import org.tiercel.spy.watch.Watcher;

/** The agent on one host. */
public final class Spy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Spy.class);
    private static final Duration FAREWELL = Duration.ofSeconds(2);
    private static final Duration FOR_LIFTING = Duration.ofSeconds(30);

    /** Tiercel may answer the first beat with an order, so that beat waits this long for the reader of orders. */
    private static final Duration FOR_ORDERS = Duration.ofSeconds(3);

    /** Starts the watcher. */
    @FunctionalInterface
    public interface Eyes {
        Watcher open(WatchOptions options, Consumer<Happening> listener) throws IOException, BadInput;
    }

    private final SpyOptions options;
    private final SpyFolder folder;
    private final SpyLog log;
    private final Greeter greeter;
    private final Watcher watcher;
    private final Optional<Capper> capper;
    private final Optional<Worker> capping;
    private final Uplink uplink;
    private final OrderDesk desk;
    private final Downlink downlink;
    private final Heart heart;
    private final Worker delivering;
    private final Worker beating;
    private final AtomicBoolean ready = new AtomicBoolean();
    private final AtomicBoolean closed = new AtomicBoolean();
    private boolean awaitedOrders;

    public static Spy start(SpyOptions options, PassSource passes, Clients clients, Eyes eyes)
            throws BadInput, IOException {
        var folder = SpyFolder.open(options.dataDir());
        Greeter greeter = null;
        try {
            greeter = Greeter.listen(options.listen(), options.host());
            return new Spy(options, folder, greeter, passes, clients, eyes);
        } catch (BadInput | IOException | RuntimeException e) {
            if (greeter != null) {
                greeter.close();
            }
            folder.close();
            throw e;
        }
    }

    private Spy(SpyOptions options, SpyFolder folder, Greeter greeter, PassSource passes, Clients clients, Eyes eyes)
            throws BadInput, IOException {
        this.options = options;
        this.folder = folder;
        this.greeter = greeter;
        var run = Run.begin(options.host());
        var epochs = new Epochs(folder);
        log = SpyLog.open(folder, options.log(), Moment::now);
        var watch = WatchFolder.usable(options.watch(), folder);
        watcher = eyes.open(watch, log::append);
        capper = Capper.of(options.caps(), watch.folder(), watcher::guestProcesses, run::uptime);
        capping = capper.map(caps -> Worker.start("caps", Capper.TICK, caps::tick));
        uplink = new Uplink(passes, clients);
        desk = new OrderDesk(run, epochs, watch.restarts().keySet(), watcher, capper.orElse(null), uplink, log::append);
        downlink = new Downlink(uplink::pass, clients, desk);
        heart = new Heart(
                run,
                options.heartbeatEvery(),
                log,
                watcher,
                () -> uplink.pass().map(pass -> epochs.highest(pass.key())).orElse(0L),
                this::addresses,
                uplink);
        var courier = new Courier(run, log, uplink, Moment::now);
        courier.rehearse();
        delivering = Worker.start("courier", Duration.ZERO, courier::deliver);
        beating = Worker.start("heart", Duration.ZERO, this::beat);
    }

    private void beat() throws InterruptedException {
        if (!awaitedOrders && uplink.pass().isPresent()) {
            awaitedOrders = true;
            downlink.awaitListening(FOR_ORDERS);
        }
        downlink.checkPass();
        Thread.sleep(heart.beat(this::announce).toMillis());
    }

    private void announce() {
        if (!ready.getAndSet(true)) {
            LOG.info(
                    "Ready: watching {} and {} on {}; peers probe {}",
                    Words.count(watcher.layers().size(), "layer"),
                    Words.count(watcher.guests().size(), "guest"),
                    Words.printable(options.host()),
                    addresses().isEmpty() ? "no address" : String.join(", ", addresses()));
        }
    }

    /** Whether Kafka has taken a beat. */
    public boolean ready() {
        return ready.get();
    }

    private List<String> addresses() {
        if (!options.advertise().isEmpty()) {
            return options.advertise();
        }
        InetAddress bound = options.listen().getAddress();
        return (bound.isAnyLocalAddress() ? uplink.localAddress() : Optional.of(bound))
                .map(address -> List.of(PeerAddress.text(address, greeter.port())))
                .orElse(List.of());
    }

    /** Lifts the caps, and tells Tiercel that the spy is leaving, if that can be done soon. It returns even if the disk hangs. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        var lifting = Daemons.thread("lift", this::liftCaps);
        var leaving = Daemons.thread("leave", this::leave);
        lifting.start();
        leaving.start();
        try {
            leaving.join(FAREWELL.multipliedBy(2).toMillis());
            lifting.join(FOR_LIFTING.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void liftCaps() {
        try {
            if (capper.isPresent()) {
                capper.get().release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        capping.ifPresent(Worker::close);
    }

    private void leave() {
        // Whatever could speak is stopped first, so that the farewell is the last word.
        beating.close();
        downlink.close();
        desk.close();
        watcher.close();
        try {
            if (log.awaitAcknowledged(log.append(new Happening.Leaving()), FAREWELL)) {
                LOG.info("Stopped, and Tiercel has been told");
            } else {
                LOG.warn("Stopped. Tiercel could not be told, and will get the rest of the log at the next start");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        delivering.close();
        uplink.close();
        greeter.close();
        folder.close();
    }
}
