package org.tiercel.spot;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Scan;
import org.tiercel.bus.Topic;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Worker;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.spot.BillLine;
import org.tiercel.core.spot.LedgerEntry;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spy.Capping;
import org.tiercel.openstack.OpenStack;
import org.tiercel.spot.ledger.Bill;
import org.tiercel.spot.prices.CapacityFeed;
import org.tiercel.spot.prices.FileFeed;
import org.tiercel.spot.prices.PriceBoard;
import org.tiercel.spot.prices.Pricer;

/** The market on one member. Each answers from the topics; the one that holds the lease also runs a {@link Term}. */
public final class SpotService implements Spot, AutoCloseable {
    private static final Duration FOR_A_BILL = Duration.ofSeconds(25);

    /** An entry is found by the time of its writing, which was by another member's clock. */
    private static final Duration CLOCKS_DIFFER = Duration.ofHours(1);

    /**
     * @param cloud makes changes only while the lease is held
     * @param epoch of the lease; 0 while it is not held
     * @param openFindings empty until all the stored ones have been read
     * @param mayStop false while repairs are paused or braked; may block
     */
    public record Means(
            SpotOptions options,
            Kafka kafka,
            Publisher publisher,
            OpenStack cloud,
            Capping spies,
            LongSupplier epoch,
            Supplier<Optional<List<Finding>>> openFindings,
            BooleanSupplier mayStop,
            InstantSource clock) {}

    private final Means means;
    private final PriceBoard prices;
    private final Scan<LedgerEntry> ledger;
    private final Map<String, SpotServer> servers = new ConcurrentHashMap<>();
    private final List<Follower> followers = new ArrayList<>();
    private final List<Worker> workers = new ArrayList<>();
    private final Worker leading;
    private volatile @Nullable Term term;

    public SpotService(Means means) {
        this.means = means;
        var options = means.options();
        prices = new PriceBoard(
                options.flavors(),
                options.source(),
                means.publisher().to(Topic.SPOT_PRICES, Price::flavor),
                means.clock());
        ledger = new Scan<>(means.kafka(), Topic.SPOT_LEDGER);
        if (options.isOn()) {
            followers.add(new Follower(means.kafka(), Topic.SPOT_PRICES, Follower.From.BEGINNING, prices::accept));
            followers.add(new Follower(
                    means.kafka(),
                    Topic.SPOT_SERVERS,
                    Follower.From.BEGINNING,
                    (id, server) -> servers.compute(id, (key, old) -> server)));
        }
        leading = options.isOn()
                ? Worker.start("leading the spot market", Duration.ofMillis(100), this::lead)
                : Worker.start("ending spot findings", Duration.ofSeconds(30), this::endFindings);
    }

    /** Something has happened to a server. Does not block. */
    public void stir(String serverId) {
        Term current = term;
        if (current != null) {
            current.stir(serverId);
        }
    }

    private void lead() throws IOException {
        long epoch = means.epoch().getAsLong();
        Term current = term;
        if (current != null && current.epoch() != epoch) {
            resign();
        }
        if (term != null || epoch == 0 || !followers.stream().allMatch(Follower::hasReadAll)) {
            return;
        }
        Optional<List<Finding>> open = means.openFindings().get();
        if (open.isPresent()) {
            var legacy = new Term.Legacy(List.copyOf(servers.values()), lastCharges(), open.get());
            var next = new Term(meansOf(epoch), epoch, pricer(), legacy);
            term = next;
            next.jobs().forEach(job -> workers.add(Worker.start(job.name(), job.pause(), job.work())));
        }
    }

    private void resign() {
        term = null;
        workers.forEach(Worker::close);
        workers.clear();
    }

    /** Those that were open when the feature was turned off. */
    private void endFindings() throws IOException, InterruptedException {
        Optional<List<Finding>> open = means.openFindings().get();
        if (means.epoch().getAsLong() != 0 && open.isPresent()) {
            Term.reporter(findings(), open.get())
                    .report(List.of(), means.clock().instant());
        }
    }

    private Collection<LedgerEntry> lastCharges() throws IOException {
        var last = new HashMap<String, LedgerEntry>();
        ledger.since(
                means.clock().instant().minus(Gaps.LONGEST).minus(CLOCKS_DIFFER),
                Duration.ofMinutes(5),
                entry -> last.merge(entry.charge().serverId(), entry, Meter::later));
        return last.values();
    }

    private Pricer pricer() {
        var options = means.options();
        var feed = switch (options.source()) {
            case API -> null;
            case FILE -> new FileFeed(requireNonNull(options.file()), options.flavors());
            case CAPACITY -> new CapacityFeed(means.cloud().plainCalls(), options.scarcity(), options.flavors());
        };
        return new Pricer(feed, prices, means.clock());
    }

    private Term.Means meansOf(long epoch) {
        var publisher = means.publisher();
        return new Term.Means(
                means.options(),
                new RestNova(means.cloud(), means.cloud().plainCalls()),
                means.spies(),
                prices,
                new Book.Outlets(
                        during(epoch, publisher.to(Topic.SPOT_SERVERS, SpotServer::id)),
                        during(epoch, publisher.eraser(Topic.SPOT_SERVERS)),
                        during(
                                epoch,
                                publisher.to(
                                        Topic.SPOT_CHANGES,
                                        change -> change.server().id()))),
                during(epoch, publisher.to(Topic.SPOT_LEDGER, LedgerEntry::key)),
                during(epoch, findings()),
                means.mayStop(),
                means.clock());
    }

    private Outlet<FindingChange> findings() {
        return means.publisher().to(Topic.FINDINGS, change -> change.finding().id());
    }

    private <T> Outlet<T> during(long epoch, Outlet<T> outlet) {
        return records -> {
            if (means.epoch().getAsLong() != epoch) {
                throw new IOException("the lease was lost");
            }
            outlet.publish(records);
        };
    }

    @Override
    public List<Price> prices() throws Refusal {
        requireRead();
        return List.copyOf(prices.byFlavor().values());
    }

    @Override
    public Collection<SpotServer> servers() throws Refusal {
        requireRead();
        return List.copyOf(servers.values());
    }

    @Override
    public Price setPrice(String flavor, BigDecimal price) throws Refusal {
        requireRead();
        return prices.set(flavor, price);
    }

    @Override
    public List<BillLine> bill(Query query) throws Refusal {
        var bill = new Bill(query);
        try {
            ledger.since(query.from().minus(CLOCKS_DIFFER), FOR_A_BILL, bill::add);
        } catch (IOException e) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, String.valueOf(e.getMessage()));
        }
        return bill.lines();
    }

    private void requireRead() throws Refusal {
        if (!followers.stream().allMatch(Follower::caughtUp)) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "the spot prices and servers have not been read from Kafka yet");
        }
    }

    @Override
    public void close() {
        leading.close();
        resign();
        followers.forEach(Follower::close);
    }
}
