package org.tiercel.app.demo;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

/** What the spy of one simulated host knows and says. */
final class SimulatedSpy {
    static final Duration BEAT = Duration.ofSeconds(5);

    private final HostKey key;
    private final Consumer<byte[]> uplink;
    private final String run = UUID.randomUUID().toString();
    private final long began = System.nanoTime();
    private final Map<String, Watched> layers = new LinkedHashMap<>();
    private long logged;
    private long epoch;

    SimulatedSpy(HostKey key, List<String> watched, boolean restartable, Consumer<byte[]> uplink) {
        this.key = key;
        this.uplink = uplink;
        watched.forEach(layer -> layers.put(layer, running(layer, restartable)));
    }

    String host() {
        return key.host();
    }

    synchronized void beat(int guests) {
        int every = Math.toIntExact(BEAT.toMillis());
        send(new Report.Beat(
                host(),
                run,
                uptime(),
                every,
                epoch,
                List.of(host() + ".invalid:9475"),
                run,
                logged,
                List.copyOf(layers.values()),
                guests,
                null));
    }

    synchronized void crashed(String layer) {
        Watched was = requireNonNull(layers.get(layer));
        log(new Watched(
                layer,
                was.process(),
                Watched.Condition.CRASHED,
                "its process was killed by SIGKILL",
                was.restartable()));
    }

    /** Says nothing of a layer that runs already. */
    synchronized void started(String layer) {
        Watched was = requireNonNull(layers.get(layer));
        if (was.condition().died()) {
            log(running(layer, was.restartable()));
        }
    }

    /** @param restart starts the host's compute service again */
    synchronized void obey(byte[] sealed, Runnable restart) {
        Order order = key.openOrder(sealed).orElse(null);
        if (order == null || !order.run().equals(run) || order.epoch() < epoch || order.expires() < uptime()) {
            return;
        }
        epoch = order.epoch();
        var outcome = new Outcome(Outcome.Result.REFUSED, "the spy's settings do not allow it");
        if (order.task() instanceof Order.Greet || order.task() instanceof Order.Cap) {
            outcome = new Outcome(Outcome.Result.DONE, "");
        } else if (order.task() instanceof Order.Reach) {
            // No simulated host ever loses its power or its network.
            outcome = new Outcome(Outcome.Result.DONE, "its spy answered");
        } else if (order.task() instanceof Order.Restart task) {
            Watched layer = layers.get(task.layer());
            if (layer != null
                    && layer.restartable()
                    && layer.process().equals(task.process())
                    && layer.condition().died()) {
                restart.run();
                outcome = new Outcome(Outcome.Result.DONE, "it was started again");
            }
        }
        send(new Report.Answer(host(), run, uptime(), order.id(), outcome));
    }

    private static Watched running(String layer, boolean restartable) {
        return new Watched(
                layer, UUID.randomUUID().toString(), Watched.Condition.RUNNING, "its process runs", restartable);
    }

    private void log(Watched now) {
        layers.put(now.layer(), now);
        var entry = new Report.Entry(++logged, 0, new Happening.LayerChanged(now));
        send(new Report.Batch(host(), run, uptime(), run, List.of(entry), false));
    }

    private void send(Report report) {
        uplink.accept(key.seal(report));
    }

    private long uptime() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
    }
}
