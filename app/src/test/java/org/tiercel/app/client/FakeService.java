package org.tiercel.app.client;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Member;
import org.tiercel.core.Operation;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.Call;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.fakes.FakeBackend;

/** Its repairs run a course that a test sets. */
final class FakeService extends FakeBackend {
    static final Subject WEB = new Subject(Subject.Type.SERVER, "9f0c", "web-3");

    /** Ages are rounded down, so this reads "5 h" for an hour. */
    final Instant earlier = Instant.now().minus(Duration.ofHours(5)).truncatedTo(ChronoUnit.MILLIS);

    final Map<String, RepairRecord> repairs = new ConcurrentHashMap<>();
    volatile List<Member> members = List.of();
    /** An approved repair takes the next of these states each time that it is read. */
    final BlockingQueue<State> course = new LinkedBlockingQueue<>();

    static Finding finding(String id, Subject subject, Instant at) {
        return finding(id, subject, at, Finding.Reason.NEVER_RECEIVED, null);
    }

    static Finding finding(String id, Subject subject, Instant at, Finding.Reason reason, @Nullable String causedBy) {
        return new Finding(
                id,
                reason.kind(),
                Finding.State.OPEN,
                Finding.Severity.CRITICAL,
                subject,
                subject.name() + " is stuck in powering-off",
                "the cast never arrived",
                reason,
                "stop it again",
                List.of(),
                Map.of(),
                List.of(
                        new Evidence(at.minusMillis(1500), Evidence.Source.CAST, "stop_instance to c1"),
                        new Evidence(at, Evidence.Source.QUEUE, "empty")),
                "req-1",
                Operation.STOP,
                "cast",
                "nova-compute:c1",
                null,
                List.of(),
                causedBy,
                at,
                null,
                null);
    }

    void loseZooKeeper() {
        beforeSteering = () -> {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "ZooKeeper is away");
        };
    }

    void layer(String name, @Nullable String host, Layer.State state, String detail) {
        layers.add(new Layer(Layer.id(name, String.valueOf(host)), name, host, state, detail, earlier));
    }

    void propose(String id, Subject subject, Act... acts) {
        propose(id, RepairKind.FINISH_STOP, subject, acts);
    }

    void propose(String id, RepairKind kind, Subject subject, Act... acts) {
        var calls = Stream.of(acts)
                .map(act -> new Call(act, act.describe(subject.id()), Call.Stage.PLANNED, null, null))
                .toList();
        repairs.put(
                id,
                new RepairRecord(
                        id,
                        "f-1",
                        kind,
                        subject,
                        State.PROPOSED,
                        "mend " + subject.name(),
                        "waits for approval",
                        calls,
                        earlier,
                        earlier,
                        null));
    }

    @Override
    public List<RequestTrace> request(String requestId) {
        return findings.stream()
                .filter(finding -> requestId.equals(finding.requestId()))
                .map(it -> new RequestTrace(
                        requestId,
                        Operation.STOP,
                        it.subject(),
                        RequestTrace.State.RUNNING,
                        "cast",
                        it.owner(),
                        earlier,
                        null,
                        it.evidence()))
                .toList();
    }

    @Override
    public Collection<RequestTrace> traces() {
        return List.of();
    }

    @Override
    public Status status() {
        var modes = Map.of(
                RepairKind.FINISH_STOP,
                RepairMode.AUTO,
                RepairKind.FINISH_START,
                RepairMode.PROPOSE,
                RepairKind.FAIL_BUILD,
                RepairMode.PROPOSE);
        return new Status("1.2.3", "lab", earlier, waitingFor.isEmpty(), waitingFor, true, modes, "node-1", members);
    }

    @Override
    public List<RepairRecord> repairs() throws Refusal {
        control();
        repairs.replaceAll((id, repair) -> repair.approvedAt() == null || course.isEmpty()
                ? repair
                : repair.with(
                        course.remove(), "so the cloud says", repair.updatedAt().plusSeconds(1)));
        return List.copyOf(repairs.values());
    }

    @Override
    public RepairRecord approve(String repairId, Instant seen) {
        return repairs.compute(
                repairId, (id, repair) -> repair.approved(earlier).with(State.PROPOSED, "approved", earlier));
    }

    @Override
    public RepairRecord reject(String repairId) throws Refusal {
        if (repairs.get(repairId).state() != State.PROPOSED) {
            throw new Refusal(Refusal.Why.WRONG_STATE, repairId + " has ended");
        }
        return repairs.compute(repairId, (id, repair) -> repair.with(State.REJECTED, "rejected", earlier));
    }
}
