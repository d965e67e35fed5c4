package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Layer;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.reconciler.FenceAgent.Power;

/** Has Nova build a server of a fenced host again on another one. */
record Evacuate(Surroundings around, Supplier<List<Entry>> journal, PowerReadings power) implements Remedy {
    /** A listing may miss a server, so the host is listed again while it stays fenced. */
    private static final Duration LIST_EVERY = Duration.ofSeconds(30);
    /** Even without a finding, which a last sign of life before the cut may have resolved. */
    private static final Duration LIST_FOR = Duration.ofMinutes(10);

    private static final Duration CONFIRMED_WITHIN = Duration.ofMinutes(2);
    private static final Duration BEGUN_WITHIN = Duration.ofMinutes(1);
    private static final Duration MOVED_WITHIN = Duration.ofMinutes(15);
    private static final String RETURNED = "its host has returned";
    private static final String GONE = "the server is gone";

    @Override
    public List<Lead> leads(List<Finding> open, List<Entry> entries) {
        return fences(entries).values().stream()
                .filter(fence -> !hasReturned(fence))
                .filter(fence -> fence.findingAmong(open).isPresent()
                        || !around.hasPassed(LIST_FOR, fence.repair().updatedAt()))
                .map(fence -> new Lead("evacuate " + fence.id(), LIST_EVERY, () -> drafts(fence)))
                .toList();
    }

    /** Each host's latest fence, where that was verified and no readmission has begun since. */
    private static Map<String, Entry> fences(List<Entry> entries) {
        var latest = new TreeMap<String, Entry>();
        for (Entry entry : entries) {
            if (entry.is(RepairKind.FENCE_HOST) && entry.is(State.VERIFIED)) {
                latest.put(entry.aim().host(), entry);
            } else if (entry.is(RepairKind.READMIT_HOST) || (entry.is(RepairKind.FENCE_HOST) && entry.hasActed())) {
                latest.remove(entry.aim().host());
            }
        }
        return latest;
    }

    private boolean hasReturned(Entry fence) {
        String host = fence.aim().host();
        return around.isHeard(host)
                || around.upSince(Layer.HOST, host)
                        .filter(fence.repair().updatedAt()::isBefore)
                        .isPresent();
    }

    private static String id(Entry fence, String serverId) {
        return Ids.of("r", RepairKind.EVACUATE, fence.id(), serverId);
    }

    private List<Entry> drafts(Entry fence) throws CloudException {
        String host = fence.aim().host();
        if (around.hosts()
                .service(host)
                .filter(service -> service.compute().forcedDown())
                .isEmpty()) {
            return List.of();
        }
        var residents = around.hosts().residents(host);
        var migrations =
                residents.isEmpty() ? List.<Migration>of() : around.hosts().migrationsOfHost(host);
        var drafts = new ArrayList<Entry>();
        for (Resident resident : residents) {
            String id = resident.server().id();
            drafts.add(draft(
                    fence,
                    resident,
                    migrations.stream()
                            .filter(each -> each.serverId().equals(id))
                            .toList()));
        }
        drafts.sort(
                Comparator.comparing((Entry draft) -> draft.aim().priority()).reversed());
        return drafts;
    }

    private Entry draft(Entry fence, Resident resident, List<Migration> migrations) throws CloudException {
        Server server = resident.server();
        String host = fence.aim().host();
        var draft = new Draft(
                id(fence, server.id()),
                fence.repair().findingId(),
                RepairKind.EVACUATE,
                new Subject(Subject.Type.SERVER, server.id(), server.name()),
                target(host, resident, migrations),
                around.now());
        return objection(resident, migrations)
                .map(draft::skipped)
                .orElseGet(() -> draft.proposed(
                        "evacuate it from " + Words.printable(host),
                        List.of(Draft.cloudCall(Act.EVACUATE, server.id())),
                        doubts(resident, host)));
    }

    private List<String> doubts(Resident resident, String host) {
        return new EvacuationRules(around.recovery()).doubts(resident, host);
    }

    private static Target target(String host, Resident resident, List<Migration> migrations) {
        var move = new Target.Move(
                EvacuationRules.priority(resident),
                resident.server().vmState().equals(EvacuationRules.STOPPED),
                migrations.stream().map(Migration::id).toList());
        return new Target(host, null, null, move, null);
    }

    @Override
    public Optional<String> lapse(Entry entry, List<Finding> open, List<Entry> entries) {
        Entry fence = fences(entries).get(entry.aim().host());
        return fence == null || !entry.id().equals(id(fence, entry.subjectId())) || hasReturned(fence)
                ? Optional.of(RETURNED)
                : Optional.empty();
    }

    /** One lane for the host keeps the calls in order, and lets one status serve several. */
    @Override
    public String lane(Entry entry) {
        return FenceHost.laneOf(entry);
    }

    @Override
    public Verdict before(Entry entry, int index) throws CloudException, InterruptedException {
        String host = entry.aim().host();
        var lapse = lapse(entry, List.of(), journal.get());
        if (lapse.isPresent()) {
            return Verdict.skipped(lapse.get());
        }
        var reading = power.recent(host);
        if (reading.power() == Power.ON) {
            return Verdict.failed("its host has power again: " + reading.detail());
        }
        if (reading.power() != Power.OFF) {
            return around.waitFor(
                    "to see its host's power off: " + reading.detail(), CONFIRMED_WITHIN, entry.startedAt());
        }
        if (!around.service(host).compute().forcedDown()) {
            return Verdict.skipped("its compute is no longer forced down");
        }
        Verdict verdict = lookAtServer(entry, host);
        if (verdict instanceof Verdict.Go) {
            // The reads may have been slow.
            power.recent(host);
        }
        return verdict;
    }

    private Verdict lookAtServer(Entry entry, String host) throws CloudException {
        var migrations = around.hosts().migrationsOfServer(entry.subjectId());
        Resident resident = around.hosts().resident(entry.subjectId()).orElse(null);
        if (resident == null || !host.equals(resident.server().host())) {
            return Verdict.skipped(resident == null ? GONE : "it has left that host");
        }
        return objection(resident, migrations)
                .map(Verdict::skipped)
                .orElseGet(() -> new Verdict.Go(doubts(resident, host), target(host, resident, migrations)));
    }

    private Optional<String> objection(Resident resident, List<Migration> migrations) throws CloudException {
        var objection = EvacuationRules.objection(resident, migrations);
        return objection.isEmpty() && wasToBeDeleted(resident.server())
                ? Optional.of(EvacuationRules.DELETED)
                : objection;
    }

    /** A delete that has failed, or was reset, leaves no task. */
    private boolean wasToBeDeleted(Server server) throws CloudException {
        boolean suspect = server.vmState().equals(Repairs.ERROR)
                || journal.get().stream()
                        .anyMatch(other -> other.is(RepairKind.FINISH_DELETE)
                                && other.subjectId().equals(server.id()));
        return suspect
                && around.cloud()
                        .inspect(server.id())
                        .map(Snapshot::action)
                        .filter(action -> action.name().equals("delete"))
                        .isPresent();
    }

    @Override
    public Verdict call(Entry entry, int index) throws CloudException {
        return power.isSurelyOff(entry.aim().host())
                ? new Verdict.Done(
                        around.cloud().send(Act.EVACUATE, entry.subjectId()).orElse(null))
                : Verdict.AGAIN;
    }

    /** Nova would take a second evacuate while the first is under way, and build the server twice. */
    @Override
    public Verdict settle(Entry entry, int index) throws CloudException {
        var evacuation = evacuation(entry);
        if (evacuation.isPresent() && !(entry.mayRepeat() && evacuation.get().hasFailed())) {
            var action = around.cloud().inspect(entry.subjectId()).map(Snapshot::action);
            return new Verdict.Done(action.filter(last -> last.name().equals("evacuate"))
                    .map(ServerAction::requestId)
                    .orElse(null));
        }
        if (entry.mayRepeat()) {
            return Verdict.AGAIN;
        }
        return around.hasPassed(BEGUN_WITHIN, entry.call(0).sentAt())
                ? Verdict.failed("a call of unknown outcome shows no effect, and is not sent again unasked")
                : new Verdict.Wait("looks for the effect of a call of unknown outcome");
    }

    private Optional<Migration> evacuation(Entry entry) throws CloudException {
        var earlier = requireNonNull(entry.aim().move()).earlier();
        return around.hosts().migrationsOfServer(entry.subjectId()).stream()
                .filter(migration -> migration.isEvacuation() && !earlier.contains(migration.id()))
                .findFirst();
    }

    @Override
    public Verdict verify(Entry entry) throws CloudException {
        var evacuation = evacuation(entry);
        Verdict wait = around.waitFor(
                "for it to arrive on another host", MOVED_WITHIN, entry.call(0).sentAt());
        if (evacuation.filter(Migration::isUnderWay).isPresent()) {
            return wait;
        }
        Server server =
                around.hosts().resident(entry.subjectId()).map(Resident::server).orElse(null);
        if (server == null) {
            return Verdict.skipped("the call was made, but " + GONE);
        }
        String state = Words.printable(server.describe() + " on " + server.host());
        if (evacuation.filter(Migration::hasFailed).isPresent()) {
            return new Verdict.Setback(
                    (evacuation.get().destination() == null ? "Nova found no host for it" : "its evacuation failed")
                            + ": it is " + state);
        }
        if (server.taskState() != null
                || server.host() == null
                || entry.aim().host().equals(server.host())) {
            return wait;
        }
        boolean stopped = requireNonNull(entry.aim().move()).stopped();
        return Repairs.of(stopped ? RepairKind.FINISH_STOP : RepairKind.FINISH_START)
                        .hasReachedGoal(server)
                ? Verdict.verified("the server is " + state)
                : Verdict.failed("it should be " + (stopped ? "stopped" : "running") + ", but is " + state);
    }
}
