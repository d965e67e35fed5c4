package org.tiercel.app.service;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.spy.Capping;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Spies;
import org.tiercel.ingest.SpyRelay;
import org.tiercel.reconciler.Reconciler;

/** Starts and ends this member's {@link Watch} with its lease, and is the reconciler's line to whichever is current. */
final class Duty implements Spies, Capping, Casts, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Duty.class);
    private static final Duration LOOK = Duration.ofMillis(25);
    private static final Duration UNFIT = Duration.ofSeconds(15);
    private static final Outcome NOT_LEADING = new Outcome(Outcome.Result.REFUSED, "this member does not lead");

    /** Whether there are other members that could lead. */
    enum Rivalry {
        NONE,
        EQUAL,
        /** Something holds this member up, such as its disk, and nothing holds that one up. */
        FITTER
    }

    private volatile @Nullable Watch watch;
    private volatile @Nullable Worker worker;
    private volatile boolean hadRivals;
    private long fitNanos;

    /** For a process that can have no rival, and so watches even while ZooKeeper is away. */
    void always(Watch.Means means) throws IOException {
        watch = Watch.start(means, 0, () -> true);
    }

    /** A leader that loses ZooKeeper goes on watching only if it has never known of anyone who could take over. */
    void whileLeading(Watch.Means means, Reconciler reconciler, Supplier<Rivalry> rivalry) {
        BooleanSupplier entitled = () -> reconciler.isLeader() || !hadRivals;
        worker = Worker.start("following the lease", LOOK, () -> {
            Rivalry rivals = rivalry.get();
            hadRivals = hadRivals || rivals != Rivalry.NONE;
            Watch current = watch;
            if (current == null) {
                begin(means, reconciler, entitled);
            } else if (!entitled.getAsBoolean()) {
                LOG.info("No longer leads, and stands by");
                end();
            } else if (rivals == Rivalry.NONE || (rivals == Rivalry.EQUAL && current.seesAnything())) {
                fitNanos = System.nanoTime();
            } else if (System.nanoTime() - fitNanos > UNFIT.toNanos()) {
                LOG.warn("Has been unable to watch the cloud for {}, and lets another member try", Words.of(UNFIT));
                reconciler.standAside();
                fitNanos = System.nanoTime();
            }
        });
    }

    private void begin(Watch.Means means, Reconciler reconciler, BooleanSupplier entitled) throws IOException {
        long epoch = reconciler.epoch();
        if (epoch == 0) {
            return;
        }
        try {
            watch = Watch.start(means, epoch, entitled);
        } catch (IOException | RuntimeException e) {
            reconciler.standAside();
            throw e;
        }
        LOG.info("Leads, with the epoch {}", epoch);
        fitNanos = System.nanoTime();
    }

    Optional<Watch> watch() {
        return Optional.ofNullable(watch);
    }

    private void end() {
        Watch ending = watch;
        watch = null;
        if (ending != null) {
            ending.close();
        }
    }

    @Override
    public void close() {
        var following = worker;
        if (following != null) {
            following.close();
        }
        end();
    }

    @Override
    public Optional<Report.Beat> heard(String host) {
        return spies().flatMap(spies -> spies.heard(host));
    }

    @Override
    public Duration listenedFor() {
        return spies().map(Spies::listenedFor).orElse(Duration.ZERO);
    }

    @Override
    public Map<String, Set<String>> guests() {
        return spies().map(Spies::guests).orElse(Map.of());
    }

    @Override
    public boolean knowsGuests() {
        return spies().filter(Spies::knowsGuests).isPresent();
    }

    @Override
    public CompletableFuture<Outcome> restart(String host, String layer, String process, long epoch) {
        return spies().map(spies -> spies.restart(host, layer, process, epoch))
                .orElse(CompletableFuture.completedFuture(NOT_LEADING));
    }

    @Override
    public CompletableFuture<Outcome> endGuest(String host, String serverId, long epoch) {
        return spies().map(spies -> spies.endGuest(host, serverId, epoch))
                .orElse(CompletableFuture.completedFuture(NOT_LEADING));
    }

    @Override
    public CompletableFuture<Outcome> cap(String host, Order.Cap caps, long epoch) {
        return spies().map(spies -> spies.cap(host, caps, epoch))
                .orElse(CompletableFuture.completedFuture(NOT_LEADING));
    }

    @Override
    public Optional<Kept> latest(String serverId) {
        return casts().latest(serverId);
    }

    @Override
    public Optional<String> objection(Kept cast) throws CloudException {
        return casts().objection(cast);
    }

    @Override
    public void publish(Kept cast) throws CloudException {
        casts().publish(cast);
    }

    private Optional<SpyRelay> spies() {
        return watch().map(Watch::spies);
    }

    private Casts casts() {
        return watch().map(Watch::casts).orElse(Casts.NONE);
    }
}
