package org.tiercel.reconciler;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.Repair;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.State;

/** One round of the lease holder's work: goes on with running repairs, starts those that may, and proposes new ones. */
final class Leader {
    private static final Logger LOG = LoggerFactory.getLogger(Leader.class);
    private static final Duration KEEP = Duration.ofDays(7);
    private static final int MOST_KEPT = 5000;
    /** So that a flood of findings does not starve the repairs under way. */
    private static final int NEW_PER_ROUND = 5;

    private final Journal journal;
    private final Supplier<Optional<String>> lease;
    private final Cloud cloud;
    private final Situation situation;
    private final Policy policy;
    private final InstantSource clock;
    private final Planner planner;
    private final Runner runner;
    private final Map<String, Instant> notBefore = new HashMap<>();
    private String term = "";

    Leader(
            Journal journal,
            Supplier<Optional<String>> lease,
            Cloud cloud,
            Situation situation,
            Policy policy,
            InstantSource clock) {
        this.journal = journal;
        this.lease = lease;
        this.cloud = cloud;
        this.situation = situation;
        this.policy = policy;
        this.clock = clock;
        planner = new Planner(policy.maxIntentAge());
        runner = new Runner(cloud, policy, clock, () -> lease.get().isPresent(), this::write);
    }

    void round() throws Exception {
        var held = lease.get();
        if (held.isEmpty() || !journal.isAvailable()) {
            return;
        }
        if (!held.get().equals(term)) {
            journal.catchUp();
            runner.forgetWaits();
            term = held.get();
        }
        // What has begun needs no findings, and must not wait half-way for Kafka.
        for (Entry entry : journal.entries()) {
            if (entry.is(State.RUNNING) && entry.hasActed()) {
                run(entry.id());
            }
        }
        var open = situation.openFindings();
        if (open.isEmpty()) {
            return;
        }
        brake(open.get());
        var entries = journal.entries();
        for (Entry entry : entries) {
            if (entry.is(State.PROPOSED) || (entry.is(State.RUNNING) && !entry.hasActed())) {
                reconsider(entry);
            }
        }
        var handled = entries.stream().map(entry -> entry.finding().id()).collect(Collectors.toSet());
        var openIds = open.get().stream().map(Finding::id).collect(Collectors.toSet());
        notBefore.keySet().retainAll(openIds);
        var news = open.get().stream()
                .filter(finding -> Planner.mayHaveRepair(finding) && !handled.contains(finding.id()))
                .filter(finding -> !clock.instant().isBefore(notBefore.getOrDefault(finding.id(), Instant.MIN)))
                .limit(NEW_PER_ROUND)
                .toList();
        for (Finding finding : news) {
            propose(finding);
        }
        prune(entries, openIds);
    }

    private Control brake(List<Finding> open) throws Exception {
        var switches = journal.switches();
        var mass = open.stream()
                .filter(finding -> finding.reason() == Finding.Reason.MASS_FAILURE
                        && !finding.id().equals(switches.released()))
                .map(Finding::id)
                .findFirst();
        if (mass.isEmpty() || mass.get().equals(switches.control().brakedBy())) {
            return switches.control();
        }
        return journal.flip(
                        old -> new Journal.Switches(new Control(old.control().paused(), mass.get()), old.released()),
                        lease.get().orElseThrow())
                .control();
    }

    /** Asks anew each time: much can change while the cloud is being read. */
    private Optional<String> hold(Entry entry, List<Finding> open) throws Exception {
        return new Gate(policy, brake(open), situation.isWatching(), open, journal.entries(), clock.instant())
                .hold(entry);
    }

    private void propose(Finding finding) throws Exception {
        String id = Ids.of("r", finding.id());
        if (journal.read(id).isPresent()) {
            return;
        }
        Optional<Planner.Plan> plan;
        try {
            plan = planner.plan(finding, Look.at(cloud, finding), clock.instant());
        } catch (CloudException e) {
            LOG.debug("Cannot look at {} yet: {}", finding.subject().id(), e.getMessage());
            notBefore.put(finding.id(), clock.instant().plusSeconds(5));
            return;
        }
        if (plan.isEmpty() || policy.mode(plan.get().kind()) == RepairMode.OFF) {
            notBefore.put(finding.id(), plan.isEmpty() ? clock.instant().plusSeconds(30) : Instant.MAX);
            return;
        }
        Entry entry = draft(id, finding, plan.get());
        var open = situation.openFindings();
        if (entry.is(State.PROPOSED)) {
            if (open.isEmpty() || !isAmong(finding, open.get())) {
                return;
            }
            entry = gated(entry, open.get());
        }
        journal.add(entry, lease.get().orElseThrow());
        run(id);
    }

    private Entry draft(String id, Finding finding, Planner.Plan plan) {
        Instant now = clock.instant();
        Subject server = finding.subject();
        if (plan.decision() instanceof Repair.Proceed proceed) {
            var calls = proceed.acts().stream()
                    .map(act -> new RepairRecord.Call(
                            act, act.describe(server.id()), RepairRecord.Call.Stage.PLANNED, null, null))
                    .toList();
            var repair = new RepairRecord(
                    id,
                    finding.id(),
                    plan.kind(),
                    server,
                    State.PROPOSED,
                    proceed.summary(),
                    "",
                    calls,
                    now,
                    now,
                    null);
            return new Entry(repair, finding, proceed.doubt());
        }
        String reason = ((Repair.Skip) plan.decision()).reason();
        var repair = new RepairRecord(
                id,
                finding.id(),
                plan.kind(),
                server,
                State.SKIPPED,
                "leave it alone",
                reason,
                List.of(),
                now,
                now,
                null);
        return new Entry(repair, finding, null);
    }

    private Entry gated(Entry entry, List<Finding> open) throws Exception {
        var hold = hold(entry, open);
        if (hold.isEmpty()) {
            return entry.is(State.RUNNING) ? entry : entry.started(clock.instant());
        }
        return hold.get().equals(entry.repair().note())
                ? entry
                : entry.with(State.PROPOSED, hold.get(), clock.instant());
    }

    /** Also for a running repair that has made no call yet: a pause or the brake must still stop it. */
    private void reconsider(Entry entry) throws Exception {
        var open = situation.openFindings();
        if (open.isEmpty()) {
            return;
        }
        Entry next;
        if (policy.mode(entry.repair().kind()) == RepairMode.OFF) {
            next = entry.with(State.SKIPPED, "this kind of repair has been turned off", clock.instant());
        } else if (isAmong(entry.finding(), open.get()) || entry.hasActed()) {
            next = gated(entry, open.get());
        } else {
            next = entry.with(State.SKIPPED, "its finding was resolved first", clock.instant());
        }
        if ((next.equals(entry) || write(entry, next)) && next.is(State.RUNNING)) {
            run(entry.id());
        }
    }

    private static boolean isAmong(Finding finding, List<Finding> open) {
        return open.stream().anyMatch(other -> other.id().equals(finding.id()));
    }

    /** The calls of one repair follow each other closely, so that the server is not left half-way for long. */
    private void run(String id) throws Exception {
        boolean more = true;
        while (more && lease.get().isPresent()) {
            var entry = journal.read(id).filter(stored -> stored.is(State.RUNNING));
            more = entry.isPresent() && runner.advance(entry.get());
        }
    }

    private boolean write(Entry expected, Entry changed) throws Exception {
        var held = lease.get();
        return held.isPresent() && journal.replace(expected, changed, held.get());
    }

    /** A repair stays until it is announced, and while its finding is open, or it would be proposed again. */
    private void prune(List<Entry> entries, Set<String> openIds) throws Exception {
        Instant limit = clock.instant().minus(KEEP);
        int surplus = entries.size() - MOST_KEPT;
        for (Entry entry : entries) {
            boolean over = entry.isOver()
                    && entry.isAnnounced()
                    && !openIds.contains(entry.finding().id());
            if (over && (surplus > 0 || entry.repair().updatedAt().isBefore(limit))) {
                journal.remove(entry, lease.get().orElseThrow());
                surplus--;
            }
        }
    }
}
