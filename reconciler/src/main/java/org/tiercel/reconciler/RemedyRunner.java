package org.tiercel.reconciler;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.RepairRecord.Call;
import org.tiercel.core.repair.RepairRecord.State;

/**
 * Takes the running repair of a service or a host one step further: look, journal, call, and in the end verify. All
 * that it needs is in the journal, so a new leader goes on where the old one stopped.
 */
final class RemedyRunner {
    private final Gatekeeper keeper;
    private final Duration approvalLasts;
    private final InstantSource clock;
    private final Map<String, Instant> unreachableSince = new ConcurrentHashMap<>();

    RemedyRunner(Gatekeeper keeper, Duration approvalLasts, InstantSource clock) {
        this.keeper = keeper;
        this.approvalLasts = approvalLasts;
        this.clock = clock;
    }

    void forgetAllBut(Set<String> running) {
        unreachableSince.keySet().retainAll(running);
    }

    /** @return whether the next step can follow at once */
    boolean advance(Entry entry, Remedy remedy) throws Exception {
        try {
            boolean more = step(entry, remedy);
            unreachableSince.remove(entry.id());
            return more;
        } catch (CloudException e) {
            Instant now = clock.instant();
            Instant since = unreachableSince.computeIfAbsent(entry.id(), first -> now);
            if (since.plus(Runner.UNREACHABLE).isBefore(now)) {
                keeper.write(entry, entry.with(State.FAILED, e.getMessage(), now));
            }
            return false;
        }
    }

    private boolean step(Entry entry, Remedy remedy) throws Exception {
        int calls = entry.repair().calls().size();
        for (int index = 0; index < calls; index++) {
            switch (entry.call(index).stage()) {
                case PLANNED -> {
                    Verdict verdict = remedy.before(entry, index);
                    return verdict instanceof Verdict.Go go
                            ? mayCall(entry, index, go) && call(entry, index, go, remedy)
                            : follow(entry, index, verdict);
                }
                case SENDING -> {
                    return follow(entry, index, remedy.settle(entry, index));
                }
                case DONE -> {}
            }
        }
        return follow(entry, calls - 1, remedy.verify(entry));
    }

    /** A look can take long, so the operator's wishes are read after it. */
    private boolean mayCall(Entry entry, int index, Verdict.Go go) throws Exception {
        var doubts = new ArrayList<>(go.doubts());
        doubts.removeIf(entry::isApprovedDespite);
        Instant approvedAt = entry.repair().approvedAt();
        if (approvedAt != null && index == 0 && approvedAt.plus(approvalLasts).isBefore(clock.instant())) {
            doubts.add("its approval was older than " + Words.of(approvalLasts));
        }
        if (!doubts.isEmpty()) {
            keeper.write(entry, entry.doubted(String.join("; ", doubts), clock.instant()));
            return false;
        }
        if (!entry.hasActed()) {
            return keeper.letsBegin(entry);
        }
        var silenced = entry.call(index).act() == Act.POWER_STATUS ? Optional.<String>empty() : keeper.silenced(entry);
        return silenced.isEmpty() || follow(entry, index, new Verdict.Wait(silenced.get()));
    }

    /** The journal must have the intent before anyone can have the call. */
    private boolean call(Entry planned, int index, Verdict.Go go, Remedy remedy) throws Exception {
        Entry sending = planned.aimedAt(requireNonNullElse(go.seen(), planned.aim()))
                .staged(index, Call.Stage.SENDING, clock.instant(), null);
        if (!keeper.write(planned, sending) || keeper.lease().isEmpty()) {
            return false;
        }
        try {
            return follow(sending, index, remedy.call(sending, index));
        } catch (CloudException e) {
            return switch (e.outcome()) {
                case NOT_SENT -> {
                    keeper.write(sending, planned);
                    throw e;
                }
                case REFUSED -> follow(sending, index, new Verdict.Refused(State.FAILED, e.getMessage()));
                case UNKNOWN ->
                    follow(sending, index, new Verdict.Wait("looks for the effect of a call: " + e.getMessage()));
            };
        }
    }

    private boolean follow(Entry entry, int index, Verdict verdict) throws Exception {
        Entry next = after(entry, index, verdict, clock.instant());
        boolean written = !next.equals(entry) && keeper.write(entry, next);
        return written && (verdict instanceof Verdict.Done || verdict instanceof Verdict.Instead);
    }

    private static Entry after(Entry entry, int index, Verdict verdict, Instant now) {
        if (verdict instanceof Verdict.Done done) {
            return entry.staged(index, Call.Stage.DONE, entry.call(index).sentAt(), done.requestId());
        }
        if (verdict instanceof Verdict.Instead instead) {
            return entry.with(entry.repair().withCall(index, instead.call()));
        }
        if (verdict instanceof Verdict.Wait wait) {
            return wait.note().equals(entry.repair().note()) ? entry : entry.with(State.RUNNING, wait.note(), now);
        }
        if (verdict instanceof Verdict.End end) {
            return entry.with(end.state(), end.note(), now);
        }
        if (verdict instanceof Verdict.Setback setback) {
            Entry rewound = entry.staged(0, Call.Stage.SENDING, entry.call(0).sentAt(), null);
            for (int later = 1; later <= index; later++) {
                rewound = rewound.staged(later, Call.Stage.PLANNED, null, null);
            }
            return rewound.with(State.FAILED, setback.note(), now);
        }
        Entry planned = entry.staged(index, Call.Stage.PLANNED, null, null);
        return verdict instanceof Verdict.Refused refused
                ? planned.with(refused.state(), refused.note(), now)
                : planned;
    }
}
