package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;

/** Has a stack make again what has gone missing from it. The stack refuses if anything that stands would lose data. */
record RestoreStack(Surroundings around) implements Remedy {
    private static final Duration READY_WITHIN = Duration.ofHours(1);
    private static final String DOUBT = "someone may have deleted it on purpose, and its data does not come back";

    @Override
    public List<Remedy.Lead> leads(List<Finding> open, List<Entry> entries) {
        return open.stream()
                .filter(finding -> finding.reason() == Finding.Reason.STACK_DRIFTED
                        && !finding.details().getOrDefault("missing", "").isEmpty())
                .filter(finding -> entries.stream()
                        .noneMatch(entry -> entry.repair().findingId().equals(finding.id())))
                .map(finding -> new Remedy.Lead(
                        "restore " + finding.id(), Duration.ofSeconds(5), () -> List.of(draft(finding))))
                .toList();
    }

    private Entry draft(Finding finding) {
        String revision = requireNonNull(finding.details().get("revision"));
        String missing = Words.shorten(requireNonNull(finding.details().get("missing")), 300);
        return new Draft(
                        Ids.of("r", RepairKind.RESTORE_STACK, finding.id()),
                        finding.id(),
                        RepairKind.RESTORE_STACK,
                        finding.subject(),
                        Target.stack(Integer.parseInt(revision)),
                        around.now())
                .proposed(
                        "make " + missing + " again",
                        List.of(Draft.call(
                                Act.RESTORE_STACK,
                                "stack up %s, with the template of revision %s: replaces %s, and what is made with it"
                                        .formatted(finding.subject().id(), revision, missing))),
                        List.of(DOUBT));
    }

    @Override
    public String lane(Entry entry) {
        return "stack " + entry.subjectId();
    }

    @Override
    public Verdict before(Entry entry, int index) {
        return around.openFinding(entry).isEmpty()
                ? Verdict.skipped(Surroundings.RESOLVED)
                : new Verdict.Go(List.of(DOUBT), null);
    }

    @Override
    public Verdict call(Entry entry, int index) {
        try {
            stacks().restore(entry.subjectId(), revision(entry));
            return Verdict.DONE;
        } catch (Refusal refusal) {
            String why = String.valueOf(refusal.getMessage());
            return refusal.why() == Refusal.Why.UNAVAILABLE
                    ? new Verdict.Wait(why)
                    : new Verdict.Refused(State.SKIPPED, why);
        }
    }

    /** It names the revision that it follows, so a second call can do no harm. */
    @Override
    public Verdict settle(Entry entry, int index) throws CloudException {
        return look(entry).filter(stack -> stack.revision() > revision(entry)).isPresent()
                ? Verdict.DONE
                : around.repeatOr(entry, index, "for the stack's next revision");
    }

    @Override
    public Verdict verify(Entry entry) throws CloudException {
        StackView stack = look(entry).orElse(null);
        if (stack == null || stack.state() == StackView.State.FAILED) {
            return Verdict.failed(stack == null ? "the stack is gone" : stack.note());
        }
        return stack.state() == StackView.State.READY
                ? Verdict.verified("the stack is ready")
                : around.waitFor(
                        "for the stack to be ready", READY_WITHIN, entry.call(0).sentAt());
    }

    private Optional<StackView> look(Entry entry) throws CloudException {
        try {
            return stacks().stack(entry.subjectId());
        } catch (Refusal refusal) {
            throw new CloudException(CloudException.Outcome.NOT_SENT, String.valueOf(refusal.getMessage()));
        }
    }

    private Stacks stacks() throws Refusal {
        return around.situation()
                .stacks()
                .orElseThrow(() -> new Refusal(Refusal.Why.UNAVAILABLE, "the stacks have not been started yet"));
    }

    private static int revision(Entry entry) {
        return requireNonNull(entry.aim().revision());
    }
}
