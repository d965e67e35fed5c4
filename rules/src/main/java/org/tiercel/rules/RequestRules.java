package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Deadline;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.rules.Position.Phase;

/**
 * What the evidence says of one request at one tick.
 *
 * @param builds how many of its owner's slots for builds are held
 */
record RequestRules(Scene scene, Limits limits, Track track, Request request, Position position, int builds) {

    /** @param ownerFailed whether the owner has a finding of its own, which accounts for any slowness */
    @Nullable
    Reason suspect(boolean ownerFailed, Reporting computes) {
        ServiceId owner = position.owner();
        if (!scene.sees(owner)
                || scene.ground().isSilenced(owner)
                || (!request.row().setsTask() && isUnheardInReplay(owner))) {
            return null;
        }
        var death = death();
        if (death.isPresent()) {
            return death.get().reason();
        }
        if (owner != null && ownerIsDown(owner)) {
            return Reason.OWNER_DOWN;
        }
        if (owner != null && ownerRestarted(owner)) {
            return Reason.OWNER_RESTARTED;
        }
        if (abandonment().isPresent()) {
            return Reason.OWNER_GAVE_UP;
        }
        if (owner != null && castIsLost(owner)) {
            return Reason.NEVER_RECEIVED;
        }
        if (handover().hasFailed(computes)) {
            return Reason.NEVER_SENT;
        }
        return !ownerFailed && scene.passed(position.since(), deadline()) ? Reason.OVERDUE : null;
    }

    /** A recording without the computes' calls need not show their slots, or the end of a request that sets no task. */
    private boolean isUnheardInReplay(@Nullable ServiceId owner) {
        return scene.isReplay()
                && (owner == null || scene.ledger().livesOf(owner).all().isEmpty());
    }

    /** Only of a compute: one worker's death proves nothing about a request in a shared queue. */
    Optional<Ground.Death> death() {
        ServiceId owner = position.owner();
        if (owner == null || !owner.isCompute()) {
            return Optional.empty();
        }
        return scene.ground()
                .death(owner, position.since())
                .filter(death -> position.phase() == Phase.WORKING
                        // A cast that it had taken, and not begun, is gone too. One that waits in the queue is not.
                        || (position.phase() == Phase.SENT
                                && request.has(Mark.Kind.CAST)
                                && scene.probing(owner)
                                        .map(Probing::last)
                                        .filter(probe -> probe.beganAt()
                                                .isAfter(Patience.later(
                                                        death.at(),
                                                        position.since().plus(Patience.SECOND_LOOK))))
                                        .filter(probe -> probe.consumers() == 0 && probe.waiting() == 0)
                                        .isPresent()));
    }

    /** Whether the owner's end is the word of a kernel or a power controller. */
    static boolean isCertain(@Nullable Reason reason) {
        return reason == Reason.OWNER_EXITED || reason == Reason.OWNER_FENCED;
    }

    /** Whether the owner is gone, for certain or by the cloud's word. */
    static boolean isOwnerGone(Reason reason) {
        return reason == Reason.OWNER_DOWN || isCertain(reason);
    }

    /** Only a compute: another worker of a shared queue may have the step. */
    private boolean ownerIsDown(ServiceId owner) {
        boolean gone = scene.calledDown(owner).isPresent()
                && scene.bus(owner, bus -> bus.hasLongBeenClear(scene.now()))
                && !scene.ledger().livesOf(owner).wasHeardAfter(scene.now().minus(Patience.SILENCE));
        return gone
                && scene.probing(owner)
                        .map(Probing::last)
                        .filter(probe ->
                                probe.consumers() == 0 && probe.beganAt().isAfter(position.since()))
                        .filter(probe -> !scene.passed(probe.beganAt(), Patience.SILENCE))
                        // A cast that still waits in the queue will run when the compute returns.
                        .filter(probe -> position.phase() == Phase.WORKING || probe.waiting() == 0)
                        .isPresent();
    }

    /** A compute listens only once it has finished what it can of its predecessor's work. */
    private boolean ownerRestarted(ServiceId owner) {
        return position.phase() == Phase.WORKING
                && restartedAt(owner)
                        .flatMap(at -> scene.probing(owner).filter(probing -> probing.hasAnsweredSince(at)))
                        .filter(probing -> probing.last().consumers() == 1)
                        .isPresent();
    }

    Optional<Instant> restartedAt(ServiceId owner) {
        return scene.ledger().livesOf(owner).replacedAt(position.worker());
    }

    /** While the conductor or the database stalls, the call that records the start or clears the task may yet succeed. */
    Optional<Abandonment> abandonment() {
        ServiceId owner = position.owner();
        if (position.phase() != Phase.WORKING || owner == null || scene.isReplay()) {
            return Optional.empty();
        }
        return Abandonment.of(track, request)
                .filter(ended -> scene.ledger().livesOf(owner).wasServedAfter(scene.latelyAfter(ended.at())))
                .filter(ended -> witnesses(Reason.OWNER_GAVE_UP).stream()
                        .allMatch(witness -> scene.isWellSince(witness, ended.at())));
    }

    /**
     * Whether a frozen conductor worker may yet answer a handler whose start is not recorded, or carry out the call by
     * which it clears its task, and so clear a repair's. A build that is failed has no later task.
     */
    boolean mayStillWait(Abandonment unrecorded) {
        ServiceId owner = requireNonNull(position.owner());
        boolean hasTimedOut = scene.ledger().livesOf(owner).givesUpWithin(Patience.HANDOVER)
                && scene.hasMissedNothingSince(owner, unrecorded.at());
        String bus = scene.busOf(owner);
        boolean noneIsFrozen = (bus != null && hasOneWorker(ServiceId.conductor(bus)))
                || scene.ground()
                        .crashAround(ServiceId.CONDUCTOR, unrecorded.at())
                        .isPresent();
        return !hasTimedOut || !(isBuild() || noneIsFrozen);
    }

    Handover handover() {
        return new Handover(this);
    }

    boolean hasOneWorker(ServiceId service) {
        return scene.probing(service)
                .filter(probing -> probing.hasHadOneWorkerSince(request.startedAt()))
                .isPresent();
    }

    boolean isBuild() {
        return request.operation() == Operation.CREATE;
    }

    private boolean castIsLost(ServiceId owner) {
        return position.phase() == Phase.SENT
                && new Delivery(scene, request, position, owner).hasFailed(track.snapshotSince(position.since()))
                && !mayWaitForSlot(owner);
    }

    /**
     * A build behind {@code max_concurrent_builds} sends nothing, just like a lost one. Builds start in turn, but two
     * that different workers cast together can reach the tap in one order and the compute in the other.
     */
    private boolean mayWaitForSlot(ServiceId owner) {
        return isBuild()
                && owner.isCompute()
                && (builds >= limits.buildSlots() || !scene.knowsAllWorkOf(owner))
                && !scene.ledger()
                        .trafficOf(owner)
                        .hasBegunBuildAfter(position.since().plus(Patience.SECOND_LOOK));
    }

    Optional<Deadline> timed() {
        return Deadlines.at(scene, limits, request.operation(), position);
    }

    Duration deadline() {
        var learned = timed().filter(Deadline::learned);
        if (learned.isPresent()) {
            return Duration.ofSeconds(learned.get().deadlineSeconds());
        }
        ServiceId owner = position.owner();
        Duration work = limits.slowAfter(request.operation());
        Duration step = switch (position.phase()) {
            case WORKING -> work;
            case SCHEDULING ->
                conductorCrash()
                        .map(crash -> Duration.between(position.since(), Patience.later(position.since(), crash.at()))
                                .plus(Patience.SILENCE))
                        .filter(wait -> wait.compareTo(Patience.SCHEDULING) < 0)
                        .orElse(Patience.SCHEDULING);
            case ACCEPTED -> mayBeScheduledUnseen() ? Patience.SCHEDULING : Patience.HANDOVER;
            case SENT -> waitsForSlot(owner) ? work : Patience.HANDOVER;
        };
        return step.compareTo(work) < 0 ? step : work;
    }

    /** The API does not tell a build that the conductor has from one that never left for it. */
    private boolean mayBeScheduledUnseen() {
        return isBuild() && (scene.isReplay() || !scene.hasMissedNothingSince(null, position.since()));
    }

    /** No proof that the request is dead, since nothing tells which conductor process had it. */
    Optional<Evidence> conductorCrash() {
        // The scheduler may answer a caller that has just died.
        Instant from = Patience.later(request.startedAt(), position.since().minus(Patience.SILENCE));
        return position.phase() == Phase.SCHEDULING
                ? scene.ground().crashAmong(ServiceId.CONDUCTOR, from)
                : Optional.empty();
    }

    boolean waitsForSlot(@Nullable ServiceId owner) {
        return owner != null
                && position.phase() == Phase.SENT
                && (builds > 0 ? mayWaitForSlot(owner) : isBuild() && owner.isCompute() && isUnheardInReplay(owner));
    }

    /** How long the evidence must hold before the second look. */
    Duration grace(Reason reason) {
        ServiceId owner = position.owner();
        if (reason == Reason.NEVER_RECEIVED && owner != null && !owner.isCompute()) {
            return hasOneWorker(owner) ? Patience.SECOND_LOOK : Patience.SHARED_QUEUE;
        }
        return switch (reason) {
            case OWNER_RESTARTED -> Patience.RESTART;
            // A conductor that has waited for its database goes on at once.
            case NEVER_SENT -> isBuild() ? Patience.SILENCE : Patience.SECOND_LOOK;
            case OWNER_DOWN -> Duration.ZERO; // Nova has waited for a minute already.
            case OWNER_EXITED, OWNER_FENCED -> Duration.ZERO;
            default -> Patience.SECOND_LOOK;
        };
    }

    /** Whose answer the second look needs. While the conductor stalls, a handler waits there and leaves no event. */
    List<ServiceId> witnesses(Reason reason) {
        ServiceId owner = position.owner();
        String bus = scene.busOf(owner);
        if (reason == Reason.NEVER_SENT) {
            return handover().witnesses();
        }
        if ((reason != Reason.NEVER_RECEIVED && reason != Reason.OWNER_GAVE_UP) || owner == null || bus == null) {
            return List.of();
        }
        return owner.isCompute() ? List.of(owner, ServiceId.conductor(bus)) : List.of(owner);
    }

    /** Whether the API has answered a question asked no earlier than {@code since}; for grounds to repair, just now. */
    boolean hasBeenRead(Reason reason, Instant since) {
        Instant fresh = scene.now().minus(Patience.FRESH_READING);
        return track.snapshotSince(reason == Reason.OVERDUE ? since : Patience.later(since, fresh)) != null;
    }

    /** Whether a second look, taken no earlier than {@code since}, bears the suspicion out. */
    boolean isConfirmed(Reason reason, Instant since) {
        if (scene.isReplay()) {
            return true;
        }
        // A reading that contradicts the suspicion has ended it already.
        return hasBeenRead(reason, since)
                && (isStillOnDeadOwner(reason, since)
                        || scene.bus(position.owner(), bus -> bus.last().at().isAfter(since)))
                && witnesses(reason).stream().allMatch(witness -> scene.isWellSince(witness, since));
    }

    /** A compute gives up its claim before it hands a build back, so then the bus can hold no such news. */
    private boolean isStillOnDeadOwner(Reason reason, Instant since) {
        Snapshot snapshot = track.snapshotSince(since);
        ServiceId owner = position.owner();
        return isCertain(reason)
                && snapshot != null
                && owner != null
                && !request.row().isRelayed()
                && owner.place().equals(snapshot.server().host());
    }

    /**
     * Nova says nothing when a user deletes a server that is still being scheduled: the conductor just drops it. With
     * no cloud to ask, that shows only in the same conductor living on after the scheduler's answer.
     */
    boolean wasWithdrawn() {
        ServiceId owner = position.owner();
        return scene.isReplay()
                && owner != null
                && isBuild()
                && position.phase() == Phase.SCHEDULING
                && request.has(Mark.Kind.SCHEDULED)
                && !request.has(Mark.Kind.TASK)
                && scene.ledger().livesOf(owner).wasHeardAfter(position.worker(), position.since());
    }
}
