package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.repair.Repair;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.Call;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.rules.OperationTable;

/**
 * Takes a running repair one step further: look, journal, call, and in the end verify. All that it needs is in the
 * journal, so a new leader goes on where the old one stopped.
 */
final class Runner {
    /** How long a call of unknown outcome gets to show its effect. */
    static final Duration UNKNOWN_OUTCOME = Duration.ofSeconds(20);

    /** How long a repair keeps trying to reach the cloud. */
    static final Duration UNREACHABLE = Duration.ofMinutes(5);

    /** A second copy of these is refused, or does nothing. One of a reset or a reboot could do harm. */
    private static final Set<Act> SAFE_TO_REPEAT = Set.of(Act.STOP, Act.DELETE, Act.FREE_ALLOCATION);

    private final Cloud cloud;
    private final Policy policy;
    private final Planner planner;
    private final InstantSource clock;
    private final Gatekeeper keeper;
    private final Map<String, Instant> unsureSince = new HashMap<>();
    private final Map<String, Instant> unreachableSince = new HashMap<>();

    Runner(Cloud cloud, Policy policy, InstantSource clock, Gatekeeper keeper) {
        this.cloud = cloud;
        this.policy = policy;
        this.planner = new Planner(policy.maxIntentAge());
        this.clock = clock;
        this.keeper = keeper;
    }

    /** Another leader may have moved the repairs on since these waits began. */
    void forgetWaits() {
        unsureSince.clear();
        unreachableSince.clear();
    }

    /** @return whether the next step can follow at once */
    boolean advance(Entry entry) throws Exception {
        try {
            boolean more = step(entry, Look.at(cloud, entry.finding()));
            unreachableSince.remove(entry.id());
            return more;
        } catch (CloudException e) {
            if (hasLasted(unreachableSince, entry, UNREACHABLE)) {
                end(entry, State.FAILED, e.getMessage());
            }
            return false;
        }
    }

    private boolean step(Entry entry, Look look) throws Exception {
        var calls = entry.repair().calls();
        for (int index = 0; index < calls.size(); index++) {
            switch (calls.get(index).stage()) {
                case PLANNED -> {
                    return mayCall(entry, index, look) && call(entry, index);
                }
                case SENDING -> {
                    return settle(entry, index, look);
                }
                case DONE -> {}
            }
        }
        verify(entry, look);
        return false;
    }

    /** Ends the repair where the look does not bear it out. */
    private boolean mayCall(Entry entry, int index, Look look) throws Exception {
        List<Act> acts = entry.acts();
        Optional<String> objection = index == 0
                ? firstObjection(entry, look)
                : Planner.objectionAfter(acts.get(index - 1), acts.get(index), entry.finding(), look);
        if (objection.isPresent()) {
            end(entry, entry.hasActed() ? State.FAILED : State.SKIPPED, objection.get());
            return false;
        }
        var doubt = planner.doubtBefore(entry, index, requireNonNull(look.snapshot()), clock.instant());
        if (doubt.isPresent()) {
            keeper.write(entry, entry.doubted(doubt.get(), clock.instant()));
        }
        return doubt.isEmpty() && !isSilenced(entry);
    }

    private boolean isSilenced(Entry entry) throws Exception {
        var silenced = keeper.silenced(entry);
        if (silenced.isPresent() && !silenced.get().equals(entry.repair().note())) {
            keeper.write(entry, entry.with(State.RUNNING, silenced.get(), clock.instant()));
        }
        return silenced.isPresent();
    }

    private Optional<String> firstObjection(Entry entry, Look look) throws CloudException {
        if (Planner.awaitsNova(entry.finding()) && look.computeIsUp()) {
            return Optional.of(Planner.UP_AGAIN);
        }
        var decision = planner.plan(entry.finding(), look, clock.instant())
                .orElseThrow(() -> new CloudException(CloudException.Outcome.NOT_SENT, "its compute is down"))
                .decision();
        if (decision instanceof Repair.Skip skip) {
            return Optional.of(skip.reason());
        }
        return decision instanceof Repair.Proceed proceed && proceed.acts().equals(entry.acts())
                ? Optional.empty()
                : Optional.of("the calls that were proposed no longer fit: " + look.describe());
    }

    /** The journal must have the intent before the cloud can have the call. */
    private boolean call(Entry planned, int index) throws Exception {
        Entry sending = planned.staged(index, Call.Stage.SENDING, clock.instant(), null);
        if (!keeper.write(planned, sending) || keeper.lease().isEmpty()) {
            return false;
        }
        Call call = sending.repair().calls().get(index);
        try {
            String requestId =
                    cloud.send(call.act(), planned.repair().subject().id()).orElse(null);
            return keeper.write(sending, sending.staged(index, Call.Stage.DONE, call.sentAt(), requestId));
        } catch (CloudException e) {
            switch (e.outcome()) {
                case NOT_SENT -> {
                    keeper.write(sending, planned);
                    throw e;
                }
                case REFUSED -> keeper.write(sending, planned.with(State.FAILED, e.getMessage(), clock.instant()));
                case UNKNOWN ->
                    keeper.write(
                            sending,
                            sending.with(
                                    State.RUNNING,
                                    "looks for the effect of a call: " + e.getMessage(),
                                    clock.instant()));
            }
            return false;
        }
    }

    /** After a call of unknown outcome: look again, and if still unsure, report. */
    private boolean settle(Entry entry, int index, Look look) throws Exception {
        Call call = entry.repair().calls().get(index);
        if (hasTakenEffect(call.act(), entry, look)) {
            unsureSince.remove(entry.id());
            var action = look.action();
            String requestId = action != null && Planner.startsTask(call.act()) ? action.requestId() : null;
            return keeper.write(entry, entry.staged(index, Call.Stage.DONE, call.sentAt(), requestId));
        }
        if (!entry.mayRepeat() && !hasLasted(unsureSince, entry, UNKNOWN_OUTCOME)) {
            return false;
        }
        unsureSince.remove(entry.id());
        boolean inTime = requireNonNull(entry.startedAt()).plus(UNREACHABLE).isAfter(clock.instant());
        if (entry.mayRepeat() || (SAFE_TO_REPEAT.contains(call.act()) && inTime)) {
            return keeper.write(entry, entry.staged(index, Call.Stage.PLANNED, null, null));
        }
        end(
                entry,
                State.FAILED,
                "a call of unknown outcome shows no effect, and is not sent again unasked: " + look.describe());
        return false;
    }

    private boolean hasTakenEffect(Act act, Entry entry, Look look) throws CloudException {
        return switch (act) {
            case RESET_TO_ACTIVE, RESET_TO_ERROR -> Planner.isReset(look.server(), act);
            case FREE_ALLOCATION ->
                !cloud.hasAllocation(entry.repair().subject().id());
            case DELETE -> look.server() == null || isNewAction(look, entry, Operation.DELETE);
            case STOP -> isNewAction(look, entry, Operation.STOP);
            case PAUSE -> isNewAction(look, entry, Operation.PAUSE);
            case SUSPEND -> isNewAction(look, entry, Operation.SUSPEND);
            case SHELVE -> isNewAction(look, entry, Operation.SHELVE);
            case SOFT_REBOOT, HARD_REBOOT -> isNewAction(look, entry, Operation.REBOOT);
            default -> throw new IllegalArgumentException(act + " repairs no request");
        };
    }

    private static boolean isNewAction(Look look, Entry entry, Operation operation) {
        var action = look.action();
        return action != null
                && !look.isStillAt(entry.finding())
                && action.name().equals(OperationTable.of(operation).action());
    }

    private void verify(Entry entry, Look look) throws Exception {
        RepairRecord repair = entry.repair();
        Call last = repair.calls().get(repair.calls().size() - 1);
        Server server = look.server();
        var action = look.action();
        // A task that stands may be the user's next request, which Nova took because this one was over.
        boolean overtaken = action != null
                && !look.isStillAt(entry.finding())
                && last.requestId() != null
                && !action.requestId().equals(last.requestId());
        // Nova shows a server as DELETED, with no task, while it frees what the server held.
        boolean atRest =
                server == null || (!server.vmState().equals("deleted") && (server.taskState() == null || overtaken));
        Duration allowed =
                requireNonNull(policy.verifyWithin().get(entry.finding().operation()));
        if (!atRest) {
            if (requireNonNull(last.sentAt()).plus(allowed).isBefore(clock.instant())) {
                end(entry, State.FAILED, look.describe() + " still, after " + Words.of(allowed));
            }
        } else if (!Repairs.of(repair.kind()).hasReachedGoal(server)) {
            boolean unknowable = overtaken || server == null;
            end(
                    entry,
                    unknowable ? State.SKIPPED : State.FAILED,
                    (unknowable ? "the calls were made, but a later request took over: " : "the calls were made, but ")
                            + look.describe());
        } else if (isReboot(last.act()) && !overtaken && !look.wasBegun()) {
            // A server looks the same before a reboot and after it.
            end(entry, State.FAILED, "the task was cleared, but no compute began the reboot");
        } else if (last.act() == Act.FREE_ALLOCATION
                && cloud.hasAllocation(repair.subject().id())) {
            end(entry, State.FAILED, "Placement still holds its allocation");
        } else {
            end(
                    entry,
                    State.VERIFIED,
                    look.describe() + (last.act() == Act.FREE_ALLOCATION ? ", and holds no allocation" : ""));
        }
    }

    private static boolean isReboot(Act act) {
        return act == Act.SOFT_REBOOT || act == Act.HARD_REBOOT;
    }

    private void end(Entry entry, State state, String note) throws Exception {
        unsureSince.remove(entry.id());
        unreachableSince.remove(entry.id());
        keeper.write(entry, entry.with(state, note, clock.instant()));
    }

    private boolean hasLasted(Map<String, Instant> since, Entry entry, Duration wait) {
        Instant now = clock.instant();
        return since.computeIfAbsent(entry.id(), first -> now).plus(wait).isBefore(now);
    }
}
