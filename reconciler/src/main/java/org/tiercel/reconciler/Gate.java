package org.tiercel.reconciler;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;

/**
 * Whether a repair may start now. Pure.
 *
 * @param entries the whole journal
 */
record Gate(
        Policy policy,
        Control control,
        List<Silence> silences,
        boolean watching,
        Optional<String> halt,
        List<Finding> open,
        List<Entry> entries,
        Instant now) {
    static final String BLIND = "waits until Tiercel sees the cloud again";
    static final String NEEDS_APPROVAL = "needs approval: ";
    private static final Duration RELAPSE = Duration.ofHours(1);
    private static final String QUEUED = "waits its turn among the evacuations";

    /** These follow from a repair that was counted, or only spare users a dead compute. */
    private static final Set<RepairKind> UNTHROTTLED =
            Set.of(RepairKind.DISABLE_COMPUTE, RepairKind.ENABLE_COMPUTE, RepairKind.EVACUATE, RepairKind.READMIT_HOST);

    /** The calls of a {@link Mender} that are a cast, or that the API passes on as one. */
    private static final Set<Act> CASTING = Set.of(
            Act.REDELIVER,
            Act.DELETE,
            Act.STOP,
            Act.HARD_REBOOT,
            Act.DETACH_VOLUME,
            Act.DELETE_VOLUME,
            Act.PURGE_VOLUME,
            Act.EXTEND_VOLUME);

    /** The repair as running, or as proposed with the reason why it must wait. */
    Entry pass(Entry entry) {
        var hold = hold(entry);
        if (hold.isEmpty()) {
            return entry.is(RepairRecord.State.RUNNING) ? entry : entry.started(now);
        }
        return entry.is(RepairRecord.State.PROPOSED)
                        && hold.get().equals(entry.repair().note())
                ? entry
                : entry.with(RepairRecord.State.PROPOSED, hold.get(), now);
    }

    /** Why it must wait. An approval covers the repair's own doubt, so no other reason may hide that. */
    Optional<String> hold(Entry entry) {
        String unapproved = entry.isApproved() || entry.doubt() == null ? "" : "; " + NEEDS_APPROVAL + entry.doubt();
        return obstacle(entry)
                .map(obstacle -> obstacle + unapproved)
                .or(() -> entry.isApproved()
                        ? Optional.empty()
                        : doubt(entry).map(doubt -> NEEDS_APPROVAL + doubt).or(() -> busy(entry)))
                .or(() -> queued(entry));
    }

    /** What no approval overrides. */
    private Optional<String> obstacle(Entry entry) {
        if (control.paused()) {
            return Optional.of("repairs are paused");
        }
        return halt.map(why -> "waits for the " + why)
                .or(() -> silenced(entry, silences, now))
                .or(() -> failedOwner(entry))
                .or(() -> rival(entry));
    }

    /** Whether it is an evacuation that asks nothing of anyone, and starts when another has ended. */
    static boolean isQueued(Entry entry) {
        return entry.repair().note().equals(QUEUED);
    }

    /** What is done to a whole host is done to each of its layers, so a silence of any of them holds it. */
    static Optional<String> silenced(Entry entry, List<Silence> silences, Instant now) {
        boolean wholeHost =
                entry.is(RepairKind.FENCE_HOST) || entry.is(RepairKind.EVACUATE) || entry.is(RepairKind.READMIT_HOST);
        var host = entry.isRecovery() ? Optional.of(entry.aim().host()) : Look.computeOf(entry.finding());
        var process = entry.isRecovery() ? entry.aim().process() : null;
        String usual = entry.isChore() ? entry.chore().layer() : ServiceId.COMPUTE;
        String layer = process == null ? usual : process.layer();
        List<String> guestOn = entry.isChore() ? entry.chore().guestOn() : List.of();
        return Stream.concat(host.stream(), guestOn.stream())
                .flatMap(name -> silences.stream()
                        .filter(silence -> Stream.of(name, name.replaceFirst("@.*", ""))
                                .anyMatch(place -> silence.covers(place, wholeHost ? silence.layer() : layer, now))))
                .findFirst()
                .map(silence -> "waits for the end of the silence " + silence.id());
    }

    /** The call would be lost like the request before it. */
    private Optional<String> failedOwner(Entry entry) {
        boolean casts = entry.isChore()
                ? entry.acts().stream().anyMatch(CASTING::contains)
                : !entry.isRecovery() && Planner.needsCompute(entry.repair().kind());
        if (!casts) {
            return Optional.empty();
        }
        return open.stream()
                .filter(finding ->
                        finding.kind() == Finding.Kind.FAILED_LAYER && passesThrough(entry, finding.subject()))
                .findFirst()
                .map(failed -> "waits, because " + failed.summary());
    }

    private static boolean passesThrough(Entry entry, Subject layer) {
        var receiver = entry.isChore()
                ? Optional.of(new ServiceId(entry.chore().layer(), entry.aim().host()))
                : Look.computeOf(entry.finding()).map(ServiceId::compute);
        if (layer.type() == Subject.Type.HOST) {
            return receiver.map(ServiceId::host).equals(Optional.of(layer.id()));
        }
        return layer.id().equals(entry.finding().owner())
                || receiver.map(ServiceId::id).equals(Optional.of(layer.id()))
                || (entry.acts().contains(Act.EXTEND_VOLUME)
                        && layer.id().startsWith(ServiceId.VOLUME_SCHEDULER + ":"));
    }

    private Optional<String> rival(Entry entry) {
        if (entry.repair().subject().type() != Subject.Type.SERVER) {
            return Optional.empty();
        }
        return ofSameServer(entry)
                .filter(other -> other.is(RepairRecord.State.RUNNING) && other.hasActed())
                .filter(other -> other.hasCallsLeft() || other.is(RepairKind.EVACUATE))
                .findFirst()
                .map(rival -> "waits for the repair " + rival.id() + " of the same server");
    }

    private Optional<String> queued(Entry entry) {
        if (!entry.is(RepairKind.EVACUATE) || entry.is(RepairRecord.State.RUNNING)) {
            return Optional.empty();
        }
        long ahead = others(entry)
                .filter(other -> other.is(RepairKind.EVACUATE))
                .filter(other -> other.is(RepairRecord.State.RUNNING)
                        || (isQueued(other)
                                && other.aim().priority() > entry.aim().priority()))
                .limit(policy.recovery().evacuations())
                .count();
        return ahead < policy.recovery().evacuations() ? Optional.empty() : Optional.of(QUEUED);
    }

    private Optional<String> doubt(Entry entry) {
        if (entry.doubt() != null) {
            return Optional.of(entry.doubt());
        }
        if (policy.mode(entry.repair().kind()) != RepairMode.AUTO) {
            return Optional.of("the mode of " + Words.of(entry.repair().kind()) + " is not auto");
        }
        if (control.brakedBy() != null) {
            return Optional.of("the mass failure " + control.brakedBy() + " has stopped automatic repairs");
        }
        if (entry.isChore()) {
            return ofSameServer(entry)
                    .flatMap(other -> earlierChore(entry, other).stream())
                    .findFirst();
        }
        if (entry.isRecovery()) {
            return entry.is(RepairKind.RESTART_SERVICE)
                    ? RestartHistory.before(entry, entries, policy.recovery(), now)
                            .doubt()
                    : Optional.empty();
        }
        return ofSameServer(entry)
                .filter(other -> !other.isRecovery())
                .flatMap(other -> precedent(entry.finding(), other).stream())
                .findFirst();
    }

    private Optional<String> earlierChore(Entry entry, Entry other) {
        if (entry.is(RepairKind.REDELIVER) || other.is(RepairKind.REDELIVER)) {
            return precedent(entry.finding(), other);
        }
        return other.is(entry.repair().kind()) ? relapse(entry, other) : Optional.empty();
    }

    /** What comes back after its repair has a cause that the repair does not reach, or is the repair's own call. */
    private static Optional<String> relapse(Entry entry, Entry other) {
        if (other.is(RepairRecord.State.REJECTED)) {
            return Optional.of("an earlier repair of it, " + other.id() + ", was rejected");
        }
        boolean recent =
                other.repair().updatedAt().plus(RELAPSE).isAfter(entry.repair().createdAt());
        return other.hasActed() && recent
                ? Optional.of("an earlier repair of it, " + other.id() + ", has acted")
                : Optional.empty();
    }

    private Stream<Entry> others(Entry entry) {
        return entries.stream().filter(other -> !other.id().equals(entry.id()));
    }

    private Stream<Entry> ofSameServer(Entry entry) {
        String server = entry.repair().subject().id();
        return others(entry).filter(other -> other.repair().subject().id().equals(server));
    }

    /** Tiercel tries once for each thing that a user asked, and does not overrule an operator. */
    private Optional<String> precedent(Finding finding, Entry other) {
        boolean sameRequest = Objects.equals(other.finding().requestId(), finding.requestId());
        if (sameRequest && other.is(RepairRecord.State.REJECTED)) {
            return Optional.of("an earlier repair of this request, " + other.id() + ", was rejected");
        }
        if (sameRequest && other.hasActed()) {
            return Optional.of("an earlier repair of this request, " + other.id() + ", has acted");
        }
        for (RepairRecord.Call call : other.repair().calls()) {
            if (call.requestId() != null && call.requestId().equals(finding.requestId())) {
                return Optional.of("the request is Tiercel's own, from the repair " + other.id());
            }
            if (call.requestId() == null
                    && Planner.startsTask(call.act())
                    && call.sentAt() != null
                    && call.sentAt().plus(policy.maxIntentAge()).isAfter(finding.openedAt())) {
                return Optional.of("the request may be Tiercel's own, from the repair " + other.id());
            }
        }
        return Optional.empty();
    }

    /** A repair that could not reach the cloud makes its first call long after it started. */
    private boolean isRecent(Entry entry) {
        var firstCall = entry.repair().calls().stream().limit(1).flatMap(call -> Stream.ofNullable(call.sentAt()));
        return Stream.concat(Stream.ofNullable(entry.startedAt()), firstCall).anyMatch(now.minusSeconds(60)::isBefore);
    }

    private Optional<String> busy(Entry entry) {
        if (!watching) {
            return Optional.of(BLIND);
        }
        if (UNTHROTTLED.contains(entry.repair().kind())) {
            return Optional.empty();
        }
        // Leaks get only what the urgent repairs leave, and take nothing from them.
        long recent = others(entry)
                .filter(other -> entry.isTidying() || !other.isTidying())
                .filter(other -> !UNTHROTTLED.contains(other.repair().kind()) && isRecent(other))
                .count();
        return recent >= policy.perMinute()
                ? Optional.of("waits its turn: at most " + Words.count(policy.perMinute(), "repair")
                        + " may start in a minute")
                : Optional.empty();
    }
}
