package org.tiercel.reconciler;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.ServiceRecord;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.State;

/**
 * Keeps new builds from a compute whose process has exited. While Nova still calls it up, Nova saves the change and
 * then waits for the dead compute to hear of it. So the call is left to hang, and its effect is read.
 */
final class DisableCompute implements Remedy {
    private static final Duration EFFECT_WITHIN = Duration.ofMinutes(2);

    private final Surroundings around;
    private final Executor executor;
    /** The latest call for each host, and then how it failed. */
    private final Map<String, CompletableFuture<Optional<CloudException>>> calls = new ConcurrentHashMap<>();

    DisableCompute(Surroundings around, Executor executor) {
        this.around = around;
        this.executor = executor;
    }

    boolean isCalling(String host) {
        var call = calls.get(host);
        return call != null && !call.isDone();
    }

    @Override
    public List<Lead> leads(List<Finding> open, List<Entry> entries) {
        return open.stream()
                .filter(finding -> finding.reason() == Finding.Reason.PROCESS_EXITED
                        && finding.subject().id().startsWith(ServiceId.COMPUTE + ":"))
                .filter(finding -> entries.stream()
                        .noneMatch(entry -> entry.is(RepairKind.DISABLE_COMPUTE)
                                && entry.repair().findingId().equals(finding.id())))
                .map(finding -> new Lead("disable " + finding.id(), Duration.ofMinutes(1), () -> draft(finding)))
                .toList();
    }

    private List<Entry> draft(Finding finding) throws CloudException {
        String host = ServiceId.parse(finding.subject().id()).place();
        var service = around.hosts().service(host);
        var draft = new Draft(
                Ids.of("r", RepairKind.DISABLE_COMPUTE, finding.id()),
                finding.id(),
                RepairKind.DISABLE_COMPUTE,
                finding.subject(),
                Target.compute(host, service.map(ServiceRecord::id).orElse(null)),
                around.now());
        if (service.isEmpty()) {
            return List.of(draft.skipped("Nova lists no compute on " + Words.printable(host)));
        }
        var call = Draft.cloudCall(Act.DISABLE_COMPUTE, service.get().id());
        return List.of(objection(service.get().compute())
                .map(draft::skipped)
                .orElseGet(() -> draft.proposed("keep new builds from it", List.of(call), List.of())));
    }

    private static Optional<String> objection(ComputeService compute) {
        if (compute.disabled()) {
            return Optional.of(compute.isRetired() ? "an operator has disabled it" : "it is disabled already");
        }
        return compute.forcedDown() ? Optional.of("it is forced down") : Optional.empty();
    }

    @Override
    public String lane(Entry entry) {
        return Readmission.laneOf(entry);
    }

    @Override
    public Verdict before(Entry entry, int index) throws CloudException {
        var objection = objection(around.service(entry.aim().host()).compute());
        if (objection.isPresent()) {
            return Verdict.skipped(objection.get());
        }
        return around.openFinding(entry).isPresent() ? Verdict.GO : new Verdict.Wait("under way");
    }

    @Override
    public Verdict call(Entry entry, int index) {
        calls.put(entry.aim().host(), CompletableFuture.supplyAsync(() -> send(entry), executor));
        return new Verdict.Wait("waits for Nova to show it disabled");
    }

    private Optional<CloudException> send(Entry entry) {
        try {
            around.update(entry, 0);
            return Optional.empty();
        } catch (CloudException e) {
            return Optional.of(e);
        }
    }

    /** A call that may still land is not sent again unasked: the first could then land after the enable. */
    @Override
    public Verdict settle(Entry entry, int index) throws CloudException {
        String host = entry.aim().host();
        if (around.service(host).compute().disabled()) {
            return Verdict.DONE;
        }
        if (entry.mayRepeat()) {
            return Verdict.AGAIN;
        }
        var call = calls.get(host);
        var failure = call == null ? Optional.<CloudException>empty() : call.getNow(Optional.empty());
        if (failure.isPresent() && failure.get().outcome() != CloudException.Outcome.UNKNOWN) {
            calls.remove(host);
            return failure.get().outcome() == CloudException.Outcome.NOT_SENT
                            && !around.hasPassed(EFFECT_WITHIN, entry.startedAt())
                    ? Verdict.AGAIN
                    : new Verdict.Refused(State.FAILED, failure.get().getMessage());
        }
        return around.waitFor(
                "for Nova to show it disabled", EFFECT_WITHIN, entry.call(0).sentAt());
    }

    /** Its call counts as done only once a read has shown the effect. */
    @Override
    public Verdict verify(Entry entry) {
        return Verdict.verified("Nova shows it disabled");
    }
}
