package org.tiercel.web;

import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Member;
import org.tiercel.core.Operation;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Subject;
import org.tiercel.core.Trail;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.fakes.FakeBackend;

/** Keeps a trail too, and its time stands still. */
final class FakeService extends FakeBackend implements Trail {
    static final Instant START = Instant.parse("2026-12-25T10:15:00Z");
    static final Subject WEB = new Subject(Subject.Type.SERVER, "9f0c", "web 3; a&b");
    static final List<Evidence> EVIDENCE = List.of(new Evidence(START, Evidence.Source.CAST, "stop_instance"));

    final List<RepairRecord> repairs = new CopyOnWriteArrayList<>();
    final List<Trail.Entry> trail = new CopyOnWriteArrayList<>();
    volatile boolean trailIsDown;
    volatile Instant approvedAsSeenAt;
    volatile Optional<LocalDoor> door = Optional.empty();

    @Override
    protected Instant now() {
        return START;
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
