package org.tiercel.web;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Deadline;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Member;
import org.tiercel.core.Operation;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.Trail;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spy.LocalDoor;

/** An overview and a reconciler whose contents a test sets. */
final class FakeService implements Overview, Steering, Silencing, Trail {
    static final Instant START = Instant.parse("2026-12-25T10:15:00Z");
    static final Subject WEB = new Subject(Subject.Type.SERVER, "9f0c", "web 3; a&b");
    static final List<Evidence> EVIDENCE = List.of(new Evidence(START, Evidence.Source.CAST, "stop_instance"));

    final List<Finding> findings = new CopyOnWriteArrayList<>();
    final List<RepairRecord> repairs = new CopyOnWriteArrayList<>();
    final List<Layer> layers = new CopyOnWriteArrayList<>();
    final List<Silence> silences = new CopyOnWriteArrayList<>();
    final List<Trail.Entry> trail = new CopyOnWriteArrayList<>();
    volatile boolean trailIsDown;
    volatile Instant approvedAsSeenAt;
    volatile Optional<LocalDoor> door = Optional.empty();
    volatile List<String> waitingFor = List.of();
    volatile Control control = new Control(false, null);
    volatile Hook beforeSteering = () -> {};

    interface Hook {
        void run() throws Refusal;
    }

    static Finding finding(String id, Finding.Reason reason, Subject subject, int second) {
        return new Finding(
                id,
                reason.kind(),
                Finding.State.OPEN,
                Finding.Severity.CRITICAL,
                subject,
                "summary",
                "cause",
                reason,
                "advice",
                List.of(),
                Map.of(),
                EVIDENCE,
                "req-1",
                Operation.STOP,
                "cast",
                "nova-compute:c1",
                null,
                List.of(subject),
                null,
                START.plusSeconds(second),
                null,
                null);
    }

    static RepairRecord repair(String id, String findingId, RepairRecord.State state) {
        var call = new RepairRecord.Call(
                Act.STOP, Act.STOP.describe(WEB.id()), RepairRecord.Call.Stage.PLANNED, null, null);
        return new RepairRecord(
                id,
                findingId,
                RepairKind.FINISH_STOP,
                WEB,
                state,
                "summary",
                "note",
                List.of(call),
                START,
                START,
                null);
    }

    @Override
    public Collection<Finding> findings() {
        return findings;
    }

    @Override
    public Collection<Deadline> deadlines() {
        return List.of(
                new Deadline(Operation.STOP, "powering-off", 3, null, 180, false),
                new Deadline(Operation.CREATE, "networking", 40, 2.0, 240, true));
    }

    @Override
    public Collection<Layer> layers() {
        return layers;
    }

    @Override
    public List<RequestTrace> request(String requestId) {
        return requestId.equals("req-1")
                ? List.of(new RequestTrace(
                        requestId,
                        Operation.STOP,
                        WEB,
                        RequestTrace.State.RUNNING,
                        "cast",
                        null,
                        START,
                        null,
                        EVIDENCE))
                : List.of();
    }

    @Override
    public Collection<RequestTrace> traces() {
        return request("req-1");
    }

    @Override
    public Revisions revisions() {
        return new Revisions(findings().hashCode(), layers().hashCode(), traces().hashCode());
    }

    @Override
    public CompletableFuture<Optional<String>> projectName(String projectId) {
        return CompletableFuture.completedFuture(Optional.empty());
    }

    @Override
    public Status status() {
        return new Status(
                "1.2.3",
                "lab",
                START,
                waitingFor.isEmpty(),
                waitingFor,
                true,
                Map.of(RepairKind.FINISH_STOP, RepairMode.OFF),
                "node-1",
                List.of(new Member(
                        "node-1", "ops-1", List.of(Member.Role.values()), "1.2.3", START, 7, true, List.of())));
    }

    @Override
    public List<RepairRecord> repairs() throws Refusal {
        beforeSteering.run();
        return repairs;
    }

    @Override
    public RepairRecord approve(String repairId, Instant seen) throws Refusal {
        approvedAsSeenAt = seen;
        return decide(repairId, repair -> repair.approved(START));
    }

    @Override
    public RepairRecord reject(String repairId) throws Refusal {
        return decide(repairId, repair -> repair.with(RepairRecord.State.REJECTED, "no", START));
    }

    private RepairRecord decide(String id, UnaryOperator<RepairRecord> decision) throws Refusal {
        RepairRecord repair = repairs().stream()
                .filter(it -> it.id().equals(id))
                .findAny()
                .orElseThrow(() -> new Refusal(Refusal.Why.NOT_FOUND, "no repair " + id));
        if (repair.state() != RepairRecord.State.PROPOSED) {
            throw new Refusal(Refusal.Why.WRONG_STATE, id + " has ended");
        }
        RepairRecord decided = decision.apply(repair);
        repairs.set(repairs.indexOf(repair), decided);
        return decided;
    }

    @Override
    public Control control() throws Refusal {
        beforeSteering.run();
        return control;
    }

    @Override
    public Control pause() throws Refusal {
        control = new Control(true, control().brakedBy());
        return control;
    }

    @Override
    public Control resume() throws Refusal {
        beforeSteering.run();
        control = new Control(false, null);
        return control;
    }

    @Override
    public List<Silence> silences() throws Refusal {
        control();
        return List.copyOf(silences);
    }

    @Override
    public Silence silence(String host, @Nullable String layer, Duration length, String reason) throws Refusal {
        var silence = new Silence("s-" + (silences().size() + 1), host, layer, reason, START, START.plus(length));
        silences.add(silence);
        return silence;
    }

    @Override
    public Silence end(String silenceId) throws Refusal {
        Silence silence = silences().stream()
                .filter(it -> it.id().equals(silenceId))
                .findAny()
                .orElseThrow(() -> new Refusal(Refusal.Why.NOT_FOUND, "no silence " + silenceId));
        silences.remove(silence);
        return silence;
    }

    @Override
    public void write(Trail.Entry entry) throws IOException {
        if (trailIsDown) {
            throw new IOException("Kafka is away");
        }
        trail.add(entry);
    }

    @Override
    public Collection<Trail.Entry> entries() {
        return trail.stream()
                .collect(Collectors.toMap(Trail.Entry::id, entry -> entry, (first, last) -> last))
                .values();
    }

    @Override
    public void note(Trail.Entry entry) {
        trail.add(entry);
    }
}
