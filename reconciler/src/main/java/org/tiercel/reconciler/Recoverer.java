package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord.State;

/**
 * One round of the lease holder's work for a set of {@link Remedy remedies}. It only decides: whatever may be slow runs in a lane, so
 * that no host waits for another's fence agent, and no restart for Nova.
 */
final class Recoverer {
    private static final Logger LOG = LoggerFactory.getLogger(Recoverer.class);
    private static final Duration BETWEEN_STEPS = Duration.ofSeconds(1);
    private static final Duration AFTER_FAILED_LOOK = Duration.ofSeconds(2);
    private static final int MOST_LOOKS = 16;
    private static final int MOST_LANES = 256;
    private static final Comparator<Entry> URGENT_FIRST = Comparator.comparing(Entry::hasActed)
            .thenComparing(entry -> entry.aim().priority(), Comparator.reverseOrder());

    /**
     * The means to act, beyond the cloud.
     *
     * @param epoch 0 when not leading
     */
    record Means(
            LongSupplier epoch, Function<FenceDevice, PowerSwitch> switches, Outlet<Event> events, Executor executor) {}

    private final Journal journal;
    private final Gatekeeper keeper;
    private final Term term;
    private final Surroundings around;
    private final Policy policy;
    private final RemedyRunner runner;
    private final Map<RepairKind, Remedy> remedies = new EnumMap<>(RepairKind.class);
    private final Lanes looks;
    private final Lanes steps;
    /** By a lead's key or a repair's id. */
    private final Map<String, Instant> notBefore = new ConcurrentHashMap<>();

    private Recoverer(Journal journal, Gatekeeper keeper, Surroundings around, Policy policy, Executor executor) {
        this.journal = journal;
        this.keeper = keeper;
        this.around = around;
        this.policy = policy;
        term = new Term(journal, keeper);
        runner = new RemedyRunner(keeper, policy.maxIntentAge(), around.clock());
        looks = new Lanes(executor, MOST_LOOKS);
        steps = new Lanes(executor, MOST_LANES);
    }

    /** For audit findings and volumes. They have rounds of their own, so that no number of them delays a fence. */
    static Recoverer ofChores(
            Journal journal, Gatekeeper keeper, Surroundings around, Policy policy, Means means, Examiner examiner) {
        var recoverer = new Recoverer(journal, keeper, around, policy, means.executor());
        var audit = new Mender(
                "audit",
                new AuditTreatment(policy.maxIntentAge()),
                Mender.Alternative.NONE,
                examiner,
                around,
                means.epoch());
        var redeliverer = new VolumeRedeliverer(examiner, around, policy);
        var volumes = new Mender(
                "volumes", new VolumeTreatment(policy.maxIntentAge()), redeliverer, examiner, around, means.epoch());
        recoverer.remedies.put(RepairKind.REDELIVER, redeliverer);
        EnumSet.range(RepairKind.FAIL_VOLUME, RepairKind.RELEASE_ATTACHMENT)
                .forEach(kind -> recoverer.remedies.put(kind, volumes));
        EnumSet.range(RepairKind.DELETE_PORT, RepairKind.RETRY_DELETE)
                .forEach(kind -> recoverer.remedies.put(kind, audit));
        return recoverer;
    }

    /** For services, hosts and stacks. */
    Recoverer(Journal journal, Gatekeeper keeper, Surroundings around, Policy policy, Means means) {
        this(journal, keeper, around, policy, means.executor());
        var power = new PowerReadings(around, means.switches());
        var disabling = new DisableCompute(around, means.executor());
        var readmission = new Readmission(around, disabling::isCalling);
        remedies.put(RepairKind.RESTART_SERVICE, new RestartService(around, journal::entries, means.epoch()));
        remedies.put(RepairKind.DISABLE_COMPUTE, disabling);
        remedies.put(RepairKind.ENABLE_COMPUTE, readmission);
        remedies.put(RepairKind.FENCE_HOST, new FenceHost(around, journal::entries, power, means.events()));
        remedies.put(RepairKind.EVACUATE, new Evacuate(around, journal::entries, power));
        remedies.put(RepairKind.READMIT_HOST, readmission);
        remedies.put(RepairKind.RESTORE_STACK, new RestoreStack(around));
    }

    void round() throws Exception {
        if (!term.enter(() -> runner.forgetAllBut(Set.of()))) {
            return;
        }
        notBefore.values().removeIf(time -> !time.isAfter(around.now()));
        var open = around.situation().openFindings();
        if (open.isPresent()) {
            var entries = entries();
            reconsider(open.get(), entries);
            look(open.get(), entries);
        }
        // What has begun needs no findings, and must not wait half-way for Kafka.
        run();
    }

    private List<Entry> entries() {
        return journal.entries().stream()
                .filter(entry -> entry.isRecovery()
                        && remedies.containsKey(entry.repair().kind()))
                .toList();
    }

    private Remedy remedy(Entry entry) {
        // An attachment is released both after a lost request and as a leak.
        return requireNonNull(remedies.get(
                entry.isTidying() ? RepairKind.DELETE_PORT : entry.repair().kind()));
    }

    private void reconsider(List<Finding> open, List<Entry> entries) throws Exception {
        var waiting =
                entries.stream().filter(Entry::isAtGate).sorted(URGENT_FIRST).toList();
        if (waiting.isEmpty()) {
            return;
        }
        // Hundreds of evacuations may wait, and for most of them nothing has changed.
        Gate gate = keeper.gate(open);
        for (Entry entry : waiting) {
            var lapse =
                    entry.hasActed() ? Optional.<String>empty() : remedy(entry).lapse(entry, open, entries);
            if (lapse.isPresent() || keeper.isOff(entry) || !gate.pass(entry).equals(entry)) {
                keeper.reconsider(entry, open, lapse);
                gate = keeper.gate(open);
            }
        }
    }

    private void look(List<Finding> open, List<Entry> entries) {
        remedies.entrySet().stream()
                .filter(each -> policy.mode(each.getKey()) != RepairMode.OFF)
                // Redeliveries are found by the look for the repairs that they replace.
                .map(each -> each.getKey() == RepairKind.REDELIVER
                        ? requireNonNull(remedies.get(RepairKind.RELEASE_ATTACHMENT))
                        : each.getValue())
                .distinct()
                .flatMap(remedy -> remedy.leads(open, entries).stream())
                .filter(lead -> !notBefore.containsKey(lead.key()))
                .forEach(lead -> looks.offer(lead.key(), () -> follow(lead)));
    }

    private void follow(Remedy.Lead lead) throws Exception {
        if (notBefore.containsKey(lead.key())) {
            return;
        }
        Duration pause = AFTER_FAILED_LOOK;
        try {
            for (Entry entry : lead.look().call()) {
                var open = around.situation().openFindings();
                if (open.isEmpty()) {
                    return;
                }
                if (!keeper.isOff(entry) && journal.read(entry.id()).isEmpty()) {
                    keeper.add(entry, open.get());
                }
            }
            pause = lead.pause();
        } catch (CloudException e) {
            LOG.debug("Cannot look for {} yet: {}", Words.printable(lead.key()), e.getMessage());
        } finally {
            notBefore.put(lead.key(), around.now().plus(pause));
        }
    }

    private void run() {
        var running =
                entries().stream().filter(entry -> entry.is(State.RUNNING)).toList();
        runner.forgetAllBut(running.stream().map(Entry::id).collect(Collectors.toSet()));
        running.stream()
                .filter(entry -> !notBefore.containsKey(entry.id()))
                .sorted(URGENT_FIRST)
                .collect(Collectors.groupingBy(entry -> remedy(entry).lane(entry), TreeMap::new, Collectors.toList()))
                .forEach((lane, queue) -> steps.offer(lane, () -> {
                    for (Entry entry : queue) {
                        advance(entry.id());
                    }
                }));
    }

    private void advance(String id) throws Exception {
        try {
            boolean more = true;
            while (more && keeper.lease().isPresent()) {
                var entry = journal.read(id).filter(stored -> stored.is(State.RUNNING));
                more = entry.isPresent() && runner.advance(entry.get(), remedy(entry.get()));
            }
        } finally {
            notBefore.put(id, around.now().plus(BETWEEN_STEPS));
        }
    }
}
