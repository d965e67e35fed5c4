package org.tiercel.spy.orders;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Happening.OrderRefused.Why;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Outcome.Result;
import org.tiercel.core.spy.Report;
import org.tiercel.spy.caps.Caps;
import org.tiercel.spy.link.Downlink;
import org.tiercel.spy.link.Run;
import org.tiercel.spy.link.Sender;
import org.tiercel.spy.probe.Probe;
import org.tiercel.spy.watch.Watcher;

/** Decides which orders to obey, has them carried out, and answers. */
public final class OrderDesk implements Downlink.Listener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OrderDesk.class);

    /** Past this many ids, the expired are forgotten: a replay of one is still refused, as expired. */
    static final int REMEMBERED = 2048;

    private record Objection(Why why, String detail) {}

    private final Run run;
    private final Epochs epochs;
    private final Set<String> restartable;
    private final Watcher watcher;
    private final @Nullable Caps caps;
    private final Sender sender;
    private final Refusals refusals;
    private final Crew crew;

    /** Each id with its expiry. Only the thread that receives uses it. */
    private final Map<String, Long> seen = new HashMap<>();

    private final Set<String> underWay = ConcurrentHashMap.newKeySet();

    /** @param caps null where the spy may cap nothing */
    public OrderDesk(
            Run run,
            Epochs epochs,
            Set<String> restartable,
            Watcher watcher,
            @Nullable Caps caps,
            Sender sender,
            Consumer<Happening> log) {
        this(run, epochs, restartable, watcher, caps, sender, log, Crew.hire());
    }

    OrderDesk(
            Run run,
            Epochs epochs,
            Set<String> restartable,
            Watcher watcher,
            @Nullable Caps caps,
            Sender sender,
            Consumer<Happening> log,
            Crew crew) {
        this.run = run;
        this.epochs = epochs;
        this.restartable = Set.copyOf(restartable);
        this.watcher = watcher;
        this.caps = caps;
        this.sender = sender;
        this.refusals = new Refusals(run, log);
        this.crew = crew;
    }

    @Override
    public void receive(HostKey key, byte[] sealed) {
        key.openOrder(sealed)
                .ifPresentOrElse(
                        order -> consider(key, order),
                        () -> refusals.add(Why.FORGED, "an order was not sealed with this host's key"));
    }

    private void consider(HostKey key, Order order) {
        boolean epochIsSafe = epochs.see(key, order.epoch());
        if (seen.containsKey(order.id())) {
            String detail = describe(order) + " has come before";
            refusals.add(Why.REPLAYED, detail);
            // The answer would tell Tiercel that nothing is being done.
            if (!underWay.contains(order.id())) {
                answer(order, new Outcome(Result.REFUSED, detail));
            }
            return;
        }
        if (isStale(key, order)) {
            return;
        }
        if (!remember(order)) {
            answer(order, new Outcome(Result.REFUSED, "the spy has had too many orders"));
        } else if (order.task() instanceof Order.Reach reach) {
            start(crew.probes(), key, order, () -> Probe.reach(reach, Probe.PATIENCE));
        } else if (order.task() instanceof Order.Restart restart) {
            act(
                    key,
                    order,
                    allows(restart.layer()),
                    epochIsSafe,
                    () -> watcher.restart(restart.layer(), restart.process()));
        } else if (order.task() instanceof Order.EndGuest end) {
            act(key, order, watcher.mayEndGuests(), epochIsSafe, () -> watcher.endGuest(end.serverId()));
        } else if (order.task() instanceof Order.Cap cap) {
            cap(key, order, cap);
        } else {
            answer(order, new Outcome(Result.DONE, "the spy knows of epoch " + order.epoch()));
        }
    }

    /** A full disk, on which the epoch cannot be stored, is no reason to refuse: a deposed leader's cap lapses. */
    private void cap(HostKey key, Order order, Order.Cap cap) {
        if (caps == null) {
            answer(order, new Outcome(Result.REFUSED, "the spy's settings do not allow caps: see cap-guests"));
        } else {
            start(crew.caps(), key, order, () -> caps.hold(cap));
        }
    }

    /** For the orders that change something on the host. */
    private void act(HostKey key, Order order, boolean allowed, boolean epochIsSafe, Callable<Outcome> work) {
        if (!allowed) {
            refuse(order, new Objection(Why.NOT_ALLOWED, "is not allowed by the spy's settings"));
        } else if (!epochIsSafe) {
            answer(order, new Outcome(Result.REFUSED, "the spy cannot store the leader's epoch on its disk"));
        } else {
            start(crew.restarts(), key, order, () -> {
                LOG.info("Obeying {}", describe(order));
                Outcome outcome = work.call();
                LOG.info("The order is {}: {}", Words.of(outcome.result()), Words.printable(outcome.detail()));
                return outcome;
            });
        }
    }

    /** The settings may know nova-compute by the name of the watch that found it. */
    private boolean allows(String layer) {
        return restartable.contains(layer)
                || watcher.layers().stream()
                        .anyMatch(watched ->
                                watched.restartable() && watched.layer().equals(layer));
    }

    /** A stale greeting, probe or cap comes with any outage and could change nothing here, so it is not reported. */
    private boolean isStale(HostKey key, Order order) {
        Optional<Objection> objection = objection(key, order);
        if (objection.isPresent()
                && (order.task() instanceof Order.Restart || order.task() instanceof Order.EndGuest)) {
            refuse(order, objection.get());
        } else if (objection.isPresent()) {
            LOG.debug("Dropped: {} {}", describe(order), objection.get().detail());
        }
        return objection.isPresent();
    }

    private Optional<Objection> objection(HostKey key, Order order) {
        long late = run.uptime() - order.expires();
        long highest = epochs.highest(key);
        if (!run.id().equals(order.run())) {
            return Optional.of(new Objection(Why.REPLAYED, "was meant for another run of the spy"));
        }
        if (run.uptime() > order.expires()) {
            return Optional.of(new Objection(Why.EXPIRED, "expired " + Words.of(Duration.ofMillis(late)) + " ago"));
        }
        if (order.epoch() < highest) {
            return Optional.of(new Objection(
                    Why.DEPOSED, "has epoch %d, and a later leader has %d".formatted(order.epoch(), highest)));
        }
        return Optional.empty();
    }

    private boolean remember(Order order) {
        if (seen.size() >= REMEMBERED) {
            long now = run.uptime();
            seen.values().removeIf(expires -> now > expires);
        }
        if (seen.size() >= REMEMBERED) {
            return false;
        }
        seen.put(order.id(), order.expires());
        return true;
    }

    private void start(Executor executor, HostKey key, Order order, Callable<Outcome> work) {
        underWay.add(order.id());
        try {
            executor.execute(() -> carryOut(key, order, work));
        } catch (RejectedExecutionException e) {
            underWay.remove(order.id());
            answer(order, new Outcome(Result.REFUSED, "the spy has too many orders under way"));
        }
    }

    private void carryOut(HostKey key, Order order, Callable<Outcome> work) {
        try {
            // It may have waited for a thread, or for the disk.
            if (!isStale(key, order)) {
                answer(order, work.call());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            LOG.warn("Could not carry out {}: {}", describe(order), Words.cause(e));
            answer(order, new Outcome(Result.FAILED, Words.cause(e)));
        } finally {
            underWay.remove(order.id());
        }
    }

    private void refuse(Order order, Objection objection) {
        String detail = describe(order) + " " + objection.detail();
        refusals.add(objection.why(), detail);
        answer(order, new Outcome(Result.REFUSED, detail));
    }

    private void answer(Order order, Outcome outcome) {
        try {
            crew.answers().execute(() -> send(order, outcome));
        } catch (RejectedExecutionException e) {
            LOG.debug("Too many answers wait, and the one to {} is dropped", describe(order));
        }
    }

    private void send(Order order, Outcome outcome) {
        try {
            sender.send(() -> new Report.Answer(run.host(), run.id(), run.uptime(), order.id(), outcome));
        } catch (IOException e) {
            LOG.debug("The answer to {} was not sent: {}", describe(order), Words.cause(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static String describe(Order order) {
        String text = "a greeting";
        if (order.task() instanceof Order.Restart restart) {
            text = "an order to restart " + restart.layer();
        } else if (order.task() instanceof Order.EndGuest end) {
            text = "an order to end the guest of " + end.serverId();
        } else if (order.task() instanceof Order.Cap) {
            text = "an order to cap guests";
        } else if (order.task() instanceof Order.Reach reach) {
            text = "an order to probe " + reach.target();
        }
        return Words.printable(Words.shorten(text, 100));
    }

    @Override
    public void tick() {
        refusals.reportDue();
    }

    @Override
    public void close() {
        crew.close();
        refusals.reportAll();
    }
}
