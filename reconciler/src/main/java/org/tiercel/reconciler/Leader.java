package org.tiercel.reconciler;

import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.Repair;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.State;

/** One round of the lease holder's work for requests: goes on with running repairs, starts those that may, and proposes new ones. */
final class Leader {
    private static final Logger LOG = LoggerFactory.getLogger(Leader.class);
    /** So that a flood of findings does not starve the repairs under way. */
    private static final int NEW_PER_ROUND = 5;

    private static final String LATE_COPY =
            "a copy of its cast was published and may yet run, which a reset would not stop; restart its receiver, then see the finding's commands";

    private final Journal journal;
    private final Gatekeeper keeper;
    private final Term term;
    private final Cloud cloud;
    private final Situation situation;
    private final Policy policy;
    private final InstantSource clock;
    private final Planner planner;
    private final Runner runner;
    private final Redeliverer redeliverer;
    private final Pruner pruner;
    private final Map<String, Instant> notBefore = new HashMap<>();

    Leader(Journal journal, Gatekeeper keeper, Cloud cloud, Situation situation, Policy policy, InstantSource clock) {
        this.journal = journal;
        this.keeper = keeper;
        this.cloud = cloud;
        this.situation = situation;
        this.policy = policy;
        this.clock = clock;
        term = new Term(journal, keeper);
        planner = new Planner(policy.maxIntentAge());
        runner = new Runner(cloud, policy, clock, keeper);
        redeliverer = new Redeliverer(cloud, situation.casts(), policy, clock, keeper);
        pruner = new Pruner(journal, keeper, clock);
    }

    void round() throws Exception {
        if (!term.enter(runner::forgetWaits)) {
            return;
        }
        // What has begun needs no findings, and must not wait half-way for Kafka.
        for (Entry entry : journal.entries()) {
            if (!entry.isRecovery() && entry.is(State.RUNNING) && entry.hasActed()) {
                run(entry.id());
            }
        }
        var open = situation.openFindings();
        if (open.isEmpty()) {
            return;
        }
        keeper.brake(open.get());
        var entries = journal.entries();
        for (Entry entry : entries) {
            if (!entry.isRecovery() && entry.isAtGate()) {
                reconsider(entry);
            }
        }
        var redeliveries = entries.stream()
                .filter(entry -> entry.is(RepairKind.REDELIVER))
                .collect(Collectors.toMap(Entry::id, entry -> entry));
        var handled = entries.stream()
                .filter(entry -> !entry.is(RepairKind.REDELIVER))
                .map(entry -> entry.repair().findingId())
                .collect(Collectors.toSet());
        var openIds = open.get().stream().map(Finding::id).collect(Collectors.toSet());
        notBefore.keySet().retainAll(openIds);
        var news = open.get().stream()
                .filter(finding -> Planner.mayHaveRepair(finding) && !handled.contains(finding.id()))
                .filter(finding -> !clock.instant().isBefore(notBefore.getOrDefault(finding.id(), Instant.MIN)))
                .filter(finding -> LostCast.of(finding)
                        .map(lost -> redeliveries.get(lost.repairId()))
                        .filter(Leader::standsInForRepair)
                        .isEmpty())
                .limit(NEW_PER_ROUND)
                .toList();
        for (Finding finding : news) {
            propose(finding);
        }
        pruner.prune(entries, openIds);
    }

    /** The ordinary repair takes over from a redelivery that was not made, or did not help. */
    private static boolean standsInForRepair(Entry redelivery) {
        return !redelivery.isOver() || (redelivery.hasActed() && !redelivery.is(State.FAILED));
    }

    private void propose(Finding finding) throws Exception {
        String id = Ids.of("r", finding.id());
        if (journal.read(id).isPresent()) {
            return;
        }
        var lost = LostCast.of(finding);
        Optional<Entry> earlier =
                lost.isEmpty() ? Optional.empty() : journal.read(lost.get().repairId());
        if (earlier.filter(Leader::standsInForRepair).isPresent()) {
            return;
        }
        Optional<Planner.Plan> plan;
        try {
            Look look = Look.at(cloud, finding);
            plan = planner.plan(finding, look, clock.instant());
            if (lost.isPresent() && earlier.isEmpty()) {
                var redelivery = redeliverer.draft(lost.get(), look, reach(plan));
                if (redelivery.isPresent()) {
                    begin(redelivery.get());
                    return;
                }
            } else if (earlier.filter(Entry::hasActed).isPresent()
                    && !lost.orElseThrow().bearsLateCopy()) {
                plan = plan.map(made -> made.decision() instanceof Repair.Skip
                        ? made
                        : new Planner.Plan(made.kind(), new Repair.Skip(LATE_COPY)));
            }
        } catch (CloudException e) {
            LOG.debug("Cannot look at {} yet: {}", finding.subject().id(), e.getMessage());
            notBefore.put(finding.id(), clock.instant().plusSeconds(5));
            return;
        }
        if (plan.isEmpty() || policy.mode(plan.get().kind()) == RepairMode.OFF) {
            // The compute of a fenced host is about to be forced down.
            int seconds = finding.reason() == Finding.Reason.OWNER_FENCED ? 2 : 30;
            notBefore.put(finding.id(), plan.isEmpty() ? clock.instant().plusSeconds(seconds) : Instant.MAX);
            return;
        }
        begin(draft(id, finding, plan.get()));
    }

    /** How far a plan could go with no person's help. */
    private RepairMode reach(Optional<Planner.Plan> plan) {
        if (plan.isEmpty() || !(plan.get().decision() instanceof Repair.Proceed proceed)) {
            return RepairMode.OFF;
        }
        return proceed.doubt() == null ? policy.mode(plan.get().kind()) : RepairMode.PROPOSE;
    }

    private void begin(Entry entry) throws Exception {
        var open = situation.openFindings();
        if (entry.is(State.PROPOSED) && open.flatMap(entry::findingAmong).isEmpty()) {
            return;
        }
        keeper.add(entry, open.orElse(List.of()));
        run(entry.id());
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

    private void reconsider(Entry entry) throws Exception {
        var open = situation.openFindings();
        if (open.isEmpty()) {
            return;
        }
        boolean wanted = entry.hasActed() || entry.findingAmong(open.get()).isPresent();
        Optional<String> lapse = entry.is(RepairKind.REDELIVER) ? redeliverer.lapse(entry) : Optional.empty();
        if (keeper.reconsider(entry, open.get(), wanted ? lapse : Optional.of(Surroundings.RESOLVED))) {
            run(entry.id());
        }
    }

    /** The calls of one repair follow each other closely, so that the server is not left half-way for long. */
    private void run(String id) throws Exception {
        boolean more = true;
        while (more && keeper.lease().isPresent()) {
            var entry = journal.read(id).filter(stored -> stored.is(State.RUNNING));
            if (entry.isPresent() && entry.get().is(RepairKind.REDELIVER)) {
                redeliverer.advance(entry.get());
                return;
            }
            more = entry.isPresent() && runner.advance(entry.get());
        }
    }
}
