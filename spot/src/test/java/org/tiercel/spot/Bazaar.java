package org.tiercel.spot;

import static java.time.Duration.ofMillis;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Topic;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spot.BillLine;
import org.tiercel.core.spot.LedgerEntry;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spot.SpotChange;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.ledger.Bill;
import org.tiercel.spot.prices.PriceBoard;
import org.tiercel.spot.prices.Pricer;

/** A whole market on one thread, with time as data. Every record passes through its stored form. */
final class Bazaar {
    static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
    static final Duration STEP = ofMillis(200);
    static final Tariff TARIFF = new Tariff(new BigDecimal("0.076"), new BigDecimal("0.084"), 10);

    Instant now = START;
    final InstantSource clock = () -> now;
    final FakeNova nova = new FakeNova(clock);
    final FakeSpies spies = new FakeSpies();
    final Map<String, SpotServer> servers = new HashMap<>();
    final List<SpotChange> news = new ArrayList<>();
    final List<LedgerEntry> ledger = new ArrayList<>();
    final List<FindingChange> findings = new ArrayList<>();
    boolean paused;
    boolean kafkaDown;

    /** The round that caps and meters waits for Kafka, and the other jobs go on. */
    boolean blocked;

    final SpotOptions options = new SpotOptions(
            Map.of("small", TARIFF),
            Price.Source.API,
            null,
            SpotOptions.OFF.scarcity(),
            Duration.ofSeconds(10),
            Duration.ofMinutes(2));
    PriceBoard prices = new PriceBoard(options.flavors(), Price.Source.API, this::storePrices, clock);
    private final Map<Term.Job, Instant> jobs = new LinkedHashMap<>();
    private Term term;
    private long epoch;

    /** A new leader takes over from what is stored. */
    Bazaar lead() {
        var outlets = new Book.Outlets(
                to(Topic.SPOT_SERVERS, server -> servers.put(server.id(), server)),
                ids -> ids.forEach(servers::remove),
                to(Topic.SPOT_CHANGES, news::add));
        var means = new Term.Means(
                options,
                nova,
                spies,
                prices,
                outlets,
                to(Topic.SPOT_LEDGER, ledger::add),
                to(Topic.FINDINGS, findings::add),
                () -> !paused,
                clock);
        var last = new HashMap<String, LedgerEntry>();
        ledger.forEach(entry -> last.merge(entry.charge().serverId(), entry, Meter::later));
        var legacy = new Term.Legacy(List.copyOf(servers.values()), last.values(), open());
        term = new Term(means, ++epoch, new Pricer(null, prices, clock), legacy);
        jobs.clear();
        term.jobs().forEach(job -> jobs.put(job, now));
        return this;
    }

    /** {@code kill -9}. */
    void kill() {
        jobs.clear();
        term = null;
    }

    void pass(int seconds) {
        pass(Duration.ofSeconds(seconds));
    }

    void pass(Duration time) {
        for (Instant end = now.plus(time); now.isBefore(end); now = now.plus(STEP)) {
            jobs.replaceAll((job, due) ->
                    due.isAfter(now) || (blocked && job.name().startsWith("capping")) ? due : now.plus(run(job)));
        }
    }

    private static Duration run(Term.Job job) {
        try {
            job.work().run();
            return job.pause();
        } catch (CloudException | IOException e) {
            return Duration.ofSeconds(1);
        } catch (Exception e) {
            throw new AssertionError(job.name(), e);
        }
    }

    void price(String price) {
        try {
            prices.set("small", new BigDecimal(price));
        } catch (Steering.Refusal e) {
            throw new AssertionError(e);
        }
    }

    /** Boots the server on c1 if it is new, and sends Nova's notification. */
    void bid(String id, String bid) {
        if (!nova.rows.containsKey(id)) {
            nova.boot(id, "c1");
        }
        nova.metadata(id).put("tiercel:bid", bid);
        notifyOf(id);
    }

    void notifyOf(String id) {
        if (term != null) {
            term.stir(id);
        }
    }

    List<Finding> open() {
        var latest = new LinkedHashMap<String, Finding>();
        findings.forEach(change -> latest.put(change.finding().id(), change.finding()));
        return latest.values().stream().filter(Finding::isOpen).toList();
    }

    List<BillLine> bill(Instant from, Instant to, boolean detail) throws Steering.Refusal {
        var bill = new Bill(new Spot.Query(from, to, null, detail));
        ledger.forEach(bill::add);
        return bill.lines();
    }

    private void storePrices(List<? extends Price> batch) {
        batch.forEach(price -> prices.accept(price.flavor(), price));
    }

    private <T> Outlet<T> to(Topic<T> topic, Consumer<T> store) {
        return batch -> {
            if (kafkaDown) {
                throw new IOException("Kafka is away");
            }
            batch.forEach(value -> store.accept(topic.wire().read(topic.wire().write(value))));
        };
    }
}
