package org.tiercel.spot;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Reporter;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Worker;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.spot.LedgerEntry;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Tariff;
import org.tiercel.core.spy.Capping;
import org.tiercel.spot.prices.PriceBoard;
import org.tiercel.spot.prices.Pricer;

/** The market under one leader. It has no threads: it lists its jobs, each of which may run beside the others. */
final class Term {
    private static final Duration QUICK = Duration.ofMillis(200);
    private static final Duration SURVEY = Duration.ofHours(1);
    private static final int READERS = 3;

    /** In which the spies are heard and the prices read, so that the last leader's findings are not ended in error. */
    private static final Duration SETTLING = Duration.ofSeconds(8);

    record Job(String name, Duration pause, Worker.Job work) {}

    /** @param mayStop false while repairs are paused or braked */
    record Means(
            SpotOptions options,
            Nova nova,
            Capping spies,
            PriceBoard prices,
            Book.Outlets outlets,
            Outlet<LedgerEntry> ledger,
            Outlet<FindingChange> findings,
            BooleanSupplier mayStop,
            InstantSource clock) {}

    /** What the last leader left. */
    record Legacy(Collection<SpotServer> servers, Collection<LedgerEntry> charges, List<Finding> findings) {}

    private final Means means;
    private final long epoch;
    private final Instant began;
    private final Pricer pricer;
    private final Roster roster;
    private final Teller teller;
    private final Market market;
    private final Gaps gaps;
    private final Meter meter;
    private final Stopper stopper;
    private final Troubles troubles;
    private final Reporter reporter;

    Term(Means means, long epoch, Pricer pricer, Legacy legacy) {
        this.means = means;
        this.epoch = epoch;
        this.pricer = pricer;
        InstantSource clock = means.clock();
        began = clock.instant();
        var cappedHosts = legacy.servers().stream()
                .filter(server -> server.cap() < Tariff.FULL)
                .map(server -> String.valueOf(server.host()))
                .collect(Collectors.toSet());
        var cappedFirst = legacy.servers().stream()
                .sorted(Comparator.comparing(
                                (SpotServer server) -> !cappedHosts.contains(String.valueOf(server.host())))
                        .thenComparing(server -> String.valueOf(server.host())))
                .map(SpotServer::id);
        // The last leader may have erased a server whose bid was taken away, and not yet ended its charge.
        var metered = legacy.charges().stream()
                .filter(LedgerEntry::ongoing)
                .map(entry -> entry.charge().serverId());
        roster = new Roster(
                means.nova(),
                means.options(),
                clock,
                Stream.concat(cappedFirst, metered).distinct().toList());
        var book = new Book(means.outlets(), legacy.servers());
        var caps = new Caps(means.spies(), epoch, means.options().lapseAfter(), legacy.servers(), began);
        teller = new Teller(means.nova(), roster, book, clock);
        market = new Market(caps, book, teller);
        gaps = new Gaps(means.nova(), means.ledger(), epoch, clock);
        meter = new Meter(means.ledger(), means.prices(), gaps, epoch, legacy.charges());
        stopper = new Stopper(means.nova(), roster, book, pricer::vouchedFor, means.mayStop(), clock);
        troubles = new Troubles(book, caps, legacy.findings());
        reporter = reporter(means.findings(), legacy.findings());
    }

    static Reporter reporter(Outlet<FindingChange> outlet, List<Finding> open) {
        return new Reporter(outlet, Finding.Kind.SPOT_FAULT, "it is over", open);
    }

    long epoch() {
        return epoch;
    }

    void stir(String serverId) {
        roster.stir(serverId);
    }

    List<Job> jobs() {
        var jobs = new ArrayList<>(List.of(
                new Job("pricing spot servers", pricer.every(), pricer::round),
                new Job("surveying bids", SURVEY, roster::survey),
                new Job("looking for bids", means.options().lookEvery(), roster::look)));
        for (int reader = 0; reader < READERS; reader++) {
            jobs.add(new Job("reading spot servers", QUICK.dividedBy(2), this::read));
        }
        jobs.addAll(List.of(
                new Job("capping spot servers", QUICK, this::round),
                new Job("telling spot servers", QUICK, teller::round),
                new Job("stopping spot servers", Duration.ofSeconds(2), stopper::round),
                new Job("metering gaps", Duration.ofSeconds(1), this::fillGaps)));
        return jobs;
    }

    private void read() throws CloudException {
        boolean more = true;
        while (more && !Thread.currentThread().isInterrupted()) {
            more = roster.readOne();
        }
    }

    /** It takes three calls for each server, which can wait until the caps are seen to. */
    private void fillGaps() throws CloudException, IOException, InterruptedException {
        if (!roster.awaitsAny()) {
            gaps.fill();
        }
    }

    private void round() throws IOException, InterruptedException {
        Roster.View view = roster.view();
        List<Sighting> sightings = view.sightings();
        var prices = means.prices().byFlavor();
        Instant now = means.clock().instant();
        try {
            market.round(view, prices, now);
        } finally {
            meter.round(sightings, prices, now);
        }
        for (Sighting seen : sightings) {
            if (!seen.server().hasBid() && seen.isSure() && !Teller.hasLeftovers(seen.server())) {
                roster.forget(seen.server());
            }
        }
        if (began.plus(SETTLING).isBefore(now) && view.awaited().isEmpty()) {
            reporter.report(troubles.of(sightings, pricer.problem(), now), now);
        }
    }
}
