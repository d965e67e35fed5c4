package org.tiercel.reconciler;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.ServiceRecord;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.Call;
import org.tiercel.core.repair.RepairRecord.State;

/**
 * Gives a compute that works again back to Nova: {@code enable-compute} after a disable, and {@code readmit-host} after
 * a fence. It goes by the journal, and also by the reason that Nova shows, which outlives the journal.
 */
final class Readmission implements Remedy {
    /** Long enough for the compute to have worked off its queue, where Nova's news of the disable may wait. */
    static final Duration STEADY = Duration.ofSeconds(5);

    private static final Duration LIST_EVERY = Duration.ofMinutes(1);
    private static final Duration CLEAN_WITHIN = Duration.ofMinutes(10);

    private record Listing(Instant at, Map<String, ComputeService> computes, Set<String> marked) {}

    private final Surroundings around;
    private final Predicate<String> isBeingDisabled;
    private final Leftovers leftovers;
    private volatile Listing listing = new Listing(Instant.MIN, Map.of(), new HashSet<>());

    Readmission(Surroundings around, Predicate<String> isBeingDisabled) {
        this.around = around;
        this.isBeingDisabled = isBeingDisabled;
        leftovers = new Leftovers(around);
    }

    @Override
    public List<Lead> leads(List<Finding> open, List<Entry> entries) {
        var debts = new Debts(entries);
        var hosts = new TreeSet<>(debts.hosts());
        hosts.addAll(listing.marked());
        leftovers.listen(hosts);
        var leads = new ArrayList<Lead>();
        for (String host : hosts) {
            if (!debts.isTaken(host)
                    && isSteady(host)
                    && entries.stream().noneMatch(entry -> isTakingOut(entry, host))) {
                String key = "readmit " + host + " "
                        + debts.owed(host).map(Entry::id).orElse("");
                leads.add(new Lead(key, Duration.ofSeconds(10), () -> draft(host, debts)));
            }
        }
        leads.add(new Lead("list computes", LIST_EVERY, this::list));
        return leads;
    }

    private static boolean isTakingOut(Entry entry, String host) {
        return entry.is(State.RUNNING)
                && !entry.is(RepairKind.RESTART_SERVICE)
                && entry.aim().host().equals(host);
    }

    private boolean isSteady(String host) {
        return around.upSince(ServiceId.COMPUTE, host)
                .filter(since -> around.hasPassed(STEADY, since))
                .isPresent();
    }

    private List<Entry> list() throws CloudException {
        Instant at = around.now();
        var computes = new HashMap<String, ComputeService>();
        Set<String> marked = ConcurrentHashMap.newKeySet();
        for (ComputeService compute : around.cloud().computes()) {
            computes.put(compute.host(), compute);
            if (isOurs(compute)) {
                marked.add(compute.host());
            }
        }
        listing = new Listing(at, computes, marked);
        return List.of();
    }

    private static boolean isOurs(ComputeService compute) {
        return compute.disabled() && compute.disabledByTiercel();
    }

    private List<Entry> draft(String host, Debts debts) throws CloudException {
        ServiceRecord service = around.service(host);
        ComputeService compute = service.compute();
        var owed = debts.owed(host);
        boolean forced = debts.hasForcedDown(service);
        if (forced ? !isBack(host, owed) : compute.forcedDown()) {
            return List.of();
        }
        listing.marked().remove(host);
        boolean fenced = forced || owed.filter(Debts::forcesDown).isPresent();
        var kind = fenced ? RepairKind.READMIT_HOST : RepairKind.ENABLE_COMPUTE;
        var id = ServiceId.compute(host);
        var draft = new Draft(
                Ids.of("r", kind, host, around.now()),
                owed.map(entry -> entry.repair().findingId()).orElse(""),
                kind,
                fenced
                        ? new Subject(Subject.Type.HOST, host, host)
                        : new Subject(Subject.Type.SERVICE, id.id(), id.toString()),
                Target.compute(host, service.id()),
                around.now());
        var calls = new ArrayList<Call>();
        if (forced) {
            calls.add(Draft.cloudCall(Act.CLEAR_FORCED_DOWN, service.id()));
        }
        if (isOurs(compute)) {
            calls.add(Draft.cloudCall(Act.ENABLE_COMPUTE, service.id()));
        }
        if (calls.isEmpty()) {
            return owed.isEmpty() ? List.of() : List.of(draft.skipped(leftAlone(compute)));
        }
        return List.of(draft.proposed(
                isOurs(compute) ? "let it take builds again" : "stop forcing its compute down", calls, List.of()));
    }

    /** Just after a fence, the layers may still show a last sign of life from before it. */
    private boolean isBack(String host, Optional<Entry> owed) {
        Instant cutAt = owed.filter(Debts::forcesDown)
                .map(fence -> fence.call(0).sentAt())
                .orElse(Instant.MIN);
        return around.isHeard(host)
                && around.upSince(Layer.HOST, host).filter(cutAt::isBefore).isPresent();
    }

    private static String leftAlone(ComputeService compute) {
        return compute.isRetired() ? "an operator has disabled it, so it stays so" : "it is enabled already";
    }

    @Override
    public Optional<String> lapse(Entry entry, List<Finding> open, List<Entry> entries) {
        Instant createdAt = entry.repair().createdAt();
        String host = entry.aim().host();
        if (entries.stream()
                .anyMatch(other -> Debts.forcesDown(other)
                        && other.aim().host().equals(host)
                        && other.repair().createdAt().isAfter(createdAt))) {
            return Optional.of("its host has been fenced since");
        }
        Listing seen = listing;
        return Optional.ofNullable(seen.computes().get(host))
                .filter(compute -> entry.is(State.PROPOSED) && seen.at().isAfter(createdAt))
                .filter(compute -> !compute.forcedDown() && !isOurs(compute))
                .map(Readmission::leftAlone);
    }

    @Override
    public String lane(Entry entry) {
        return laneOf(entry);
    }

    static String laneOf(Entry entry) {
        return "compute " + entry.aim().host();
    }

    @Override
    public Verdict before(Entry entry, int index) throws CloudException {
        String host = entry.aim().host();
        if (!isSteady(host) || isBeingDisabled.test(host)) {
            return new Verdict.Wait("waits until its compute has been up for " + Words.of(STEADY));
        }
        if (entry.call(index).act() == Act.CLEAR_FORCED_DOWN) {
            return leftovers
                    .awaited(host)
                    .map(what -> around.waitFor(what, CLEAN_WITHIN, entry.startedAt()))
                    .orElse(Verdict.GO);
        }
        ComputeService compute = around.service(host).compute();
        if (compute.forcedDown()) {
            return Verdict.skipped("it has been forced down since");
        }
        if (compute.isRetired() || (!compute.disabled() && !around.hosts().isShunned(host))) {
            return new Verdict.End(entry.hasActed() ? State.VERIFIED : State.SKIPPED, leftAlone(compute));
        }
        // Only a compute that Nova calls up is told, and only it takes the trait off in Placement.
        return compute.up() ? Verdict.GO : around.waitFor("for Nova to call it up", CLEAN_WITHIN, entry.startedAt());
    }

    @Override
    public Verdict call(Entry entry, int index) throws CloudException {
        return around.update(entry, index);
    }

    @Override
    public Verdict settle(Entry entry, int index) throws CloudException {
        ComputeService compute = around.service(entry.aim().host()).compute();
        boolean done = entry.call(index).act() == Act.CLEAR_FORCED_DOWN ? !compute.forcedDown() : !isOurs(compute);
        return done ? Verdict.DONE : around.repeatOr(entry, index, "for Nova to show the change");
    }

    @Override
    public Verdict verify(Entry entry) throws CloudException {
        String host = entry.aim().host();
        ComputeService compute = around.service(host).compute();
        if (compute.forcedDown() || isOurs(compute)) {
            return Verdict.skipped("the calls were made, but it has been taken out of service again");
        }
        int last = entry.repair().calls().size() - 1;
        if (compute.disabled() || entry.call(last).act() != Act.ENABLE_COMPUTE) {
            return Verdict.verified(compute.disabled() ? leftAlone(compute) : "it is no longer forced down");
        }
        return around.hosts().isShunned(host)
                ? around.repeatOr(entry, last, "for Placement to drop its trait COMPUTE_STATUS_DISABLED")
                : Verdict.verified("it is enabled, and Placement offers it for builds");
    }
}
