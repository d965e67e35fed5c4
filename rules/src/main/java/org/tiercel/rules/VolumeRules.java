package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event.VolumeStep.Kind;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.cloud.Volume;

/** What the evidence says of one volume's request at one tick. */
record VolumeRules(Scene scene, Limits limits, VolumeRequest request) {
    /** Cinder reads its database a few times before it tells of beginning. */
    private static final Duration FIRST_WORD = Duration.ofSeconds(5);

    /** @param ownerFailed whether the owner has a finding of its own, which accounts for any slowness */
    @Nullable
    Reason suspect(boolean ownerFailed) {
        ServiceId owner = request.owner();
        if (!scene.sees(watched()) || (owner != null && isSilenced(owner)) || isUnheardInReplay()) {
            return null;
        }
        Reason proven = owner == null ? null : proven(owner);
        if (proven != null) {
            return proven;
        }
        return !ownerFailed && scene.passed(since(), deadline()) ? Reason.OVERDUE : null;
    }

    private @Nullable Reason proven(ServiceId owner) {
        var death = death();
        if (death.isPresent()) {
            return death.get().reason();
        }
        if (isDown(owner)) {
            return Reason.OWNER_DOWN;
        }
        if (hasRestarted(owner)) {
            return Reason.OWNER_RESTARTED;
        }
        return isLost(owner) ? Reason.NEVER_RECEIVED : null;
    }

    Instant since() {
        return request.position().at();
    }

    private boolean isAt(Kind kind) {
        return request.position().kind() == kind;
    }

    /** Whose bus must be in sight. Cinder's notifications may come by any bus, so then all must. */
    private @Nullable ServiceId watched() {
        return request.row().isOfCompute() ? request.owner() : null;
    }

    private boolean isSilenced(ServiceId owner) {
        return scene.ground().isSilenced(owner.host(), owner.binary());
    }

    /** With no API to ask, only Cinder's notifications show an end. */
    private boolean isUnheardInReplay() {
        return scene.isReplay()
                && !request.row().isOfCompute()
                && !request.has(Kind.BEGUN)
                && scene.ledger().voices.values().isEmpty();
    }

    Optional<Ground.Death> death() {
        return Optional.ofNullable(request.owner())
                .filter(ServiceId::isCompute)
                .flatMap(owner -> scene.ground()
                        .death(owner, since())
                        .filter(death -> isAt(Kind.BEGUN)
                                || isDeserted(owner, Patience.later(death.at(), since().plus(Patience.SECOND_LOOK)))));
    }

    /** Nobody reads the owner's queue, and no cast waits there to run when somebody does. */
    private boolean isDeserted(ServiceId owner, Instant after) {
        return scene.probing(owner)
                .map(Probing::last)
                .filter(probe -> probe.beganAt().isAfter(after) && !scene.passed(probe.beganAt(), Patience.SILENCE))
                .filter(probe -> probe.consumers() == 0 && (isAt(Kind.BEGUN) || probe.waiting() == 0))
                .isPresent();
    }

    private boolean isDown(ServiceId owner) {
        if (!isDeserted(owner, since()) || !scene.bus(watched(), bus -> bus.hasLongBeenClear(scene.now()))) {
            return false;
        }
        if (owner.isCompute()) {
            return scene.calledDown(owner).isPresent()
                    && !scene.ledger().livesOf(owner).wasHeardAfter(scene.now().minus(Patience.SILENCE));
        }
        return reading()
                .map(Dossier::volumeService)
                .filter(service -> service.host().equals(owner.place()) && !service.up())
                .isPresent();
    }

    /** Only a compute's messages tell one of its processes from the next. */
    private boolean hasRestarted(ServiceId owner) {
        return scene.ledger()
                .livesOf(owner)
                .replacedAt(request.worker())
                .filter(at -> hasAloneAnswered(owner, at))
                .isPresent();
    }

    /** A second consumer, be it a cluster's member or a stale connection, may hold the cast and yet run it. */
    private boolean hasAloneAnswered(ServiceId owner, Instant after) {
        return scene.probing(owner)
                .filter(probing ->
                        probing.hasAnsweredSince(after) || (hasBegunLaterCast(owner) && probing.isGoodSince(after)))
                .filter(probing ->
                        probing.last().consumers() == 1 && probing.last().waiting() == 0)
                .filter(probing -> owner.isCompute() || probing.hasHadOneWorkerSince(after))
                .isPresent();
    }

    private boolean hasBegunLaterCast(ServiceId owner) {
        return scene.ledger().trafficOf(owner).hasBegunCastAfter(since())
                || voice(owner).filter(voice -> voice.begun().isAfter(since())).isPresent();
    }

    private Optional<Voice> voice(ServiceId owner) {
        return scene.ledger().voices.find(owner.id());
    }

    private boolean isLost(ServiceId owner) {
        if (!isAt(Kind.CAST) || !(scene.isReplay() ? hasBegunLaterCast(owner) : hasAloneAnswered(owner, since()))) {
            return false;
        }
        boolean witnessed = scene.hasMissedNothingSince(watched(), since())
                && scene.bus(watched(), bus -> bus.hasSettled(scene.now()));
        if (owner.isCompute()) {
            return reading().map(this::showsNoReceipt).orElse(true)
                    && (witnessed
                            || (scene.passed(since(), Patience.UNWITNESSED)
                                    && scene.bus(owner, bus -> bus.hasLongBeenClear(scene.now()))));
        }
        // Cinder's API keeps no record of a receipt, so one that came in a gap is never known.
        return witnessed
                && (VolumeRequest.isScheduler(owner)
                        ? isUnscheduled()
                        : voice(owner)
                                        .filter(voice -> voice.bearsOutLossOf(since()))
                                        .isPresent()
                                && !mayWait());
    }

    private boolean showsNoReceipt(Dossier dossier) {
        return dossier.attachedTo().stream()
                .flatMap(server -> server.actions().stream())
                .anyMatch(action -> action.requestId().equals(request.first().requestId())
                        && action.steps().isEmpty());
    }

    /** A scheduler gives no receipt, and one that has just started holds requests until the backends report. */
    private boolean isUnscheduled() {
        return scene.passed(since(), Patience.SCHEDULING)
                && (request.row().operation() != Operation.CREATE_VOLUME
                        || reading().map(Dossier::volume).map(Volume::host).isEmpty());
    }

    /**
     * Before its first word, a create waits for Glance or for the lock on its source. A delete waits for its volume's
     * lock, which a clone holds, or an earlier delete.
     */
    boolean mayWait() {
        return switch (request.row().operation()) {
            case CREATE_VOLUME -> request.details().containsKey("source_id");
            case DELETE_VOLUME ->
                scene.ledger().volumeRequests.values().stream().anyMatch(this::mayHoldLock);
            default -> false;
        };
    }

    private boolean mayHoldLock(VolumeRequest other) {
        String id = request.subject().id();
        if (other.subject().id().equals(id)) {
            return other.row().operation() == Operation.DELETE_VOLUME
                    && (other.has(Kind.BEGUN) || other.has(Kind.FOUND));
        }
        // The delete needs a moment of its own once the lock is free.
        return other.row().operation() == Operation.CREATE_VOLUME
                && (other.isRunning() || !scene.passed(other.lastNewsAt(), FIRST_WORD))
                && (!other.has(Kind.CAST) || id.equals(other.details().get("source_id")));
    }

    Duration deadline() {
        ServiceId owner = request.owner();
        Duration work = limits.slowAfter(request.row().operation());
        if (!isAt(Kind.CAST) || owner == null) {
            return work;
        }
        boolean mute = owner.binary().equals(ServiceId.VOLUME) && (voice(owner).isEmpty() || mayWait());
        if (mute || !scene.hasMissedNothingSince(watched(), since())) {
            return work;
        }
        return Collections.min(
                List.of(work, VolumeRequest.isScheduler(owner) ? Patience.SCHEDULING : Patience.HANDOVER));
    }

    /** How long the evidence must hold before the second look. */
    Duration grace(Reason reason) {
        return switch (reason) {
            case OWNER_RESTARTED -> Patience.RESTART;
            case OWNER_DOWN, OWNER_EXITED, OWNER_FENCED -> Duration.ZERO;
            default -> request.row().isOfCompute() ? Patience.SECOND_LOOK : FIRST_WORD;
        };
    }

    /** Those whose answer the second look still needs. A compute's receipt waits while the conductor stalls. */
    List<ServiceId> awaited(Reason reason, Instant from) {
        ServiceId owner = request.owner();
        if (reason != Reason.NEVER_RECEIVED || owner == null) {
            return List.of();
        }
        var conductor = Stream.ofNullable(scene.busOf(watched())).map(ServiceId::conductor);
        return Stream.concat(Stream.of(owner), conductor)
                .filter(witness -> !scene.isWellSince(witness, from))
                .toList();
    }

    /** What the API has said since the request's last step. */
    Optional<Dossier> reading() {
        return scene.ledger()
                .volumeReadings
                .find(request.subject().id())
                .filter(read -> read.at().isAfter(since()));
    }

    boolean hasBeenRead(Reason reason, Instant from) {
        Instant after = reason == Reason.OVERDUE
                ? from
                : Patience.later(from, scene.now().minus(Patience.FRESH_READING));
        return reading().filter(read -> !read.at().isBefore(after)).isPresent();
    }

    /** Whether a second look, taken no earlier than {@code from}, bears the suspicion out. */
    boolean isConfirmed(Reason reason, Instant from) {
        return scene.isReplay()
                || (hasBeenRead(reason, from)
                        && scene.bus(watched(), bus -> bus.last().at().isAfter(from))
                        && awaited(reason, from).isEmpty());
    }
}
