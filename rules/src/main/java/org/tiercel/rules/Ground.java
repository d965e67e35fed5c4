package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Watched;

/** What the spies, the fences and the operator's silences say of the layers beneath a service, at one tick. */
record Ground(Scene scene) {
    /** A service's end, known for certain. */
    record Death(Finding.Reason reason, Instant at, String cause, Evidence evidence) {}

    private Ledger ledger() {
        return scene.ledger();
    }

    /** @param layer null for the host itself */
    boolean isSilenced(String host, @Nullable String layer) {
        Event.Silenced known = ledger().silences.get(Ledger.ONLY);
        return known != null && known.silences().stream().anyMatch(silence -> silence.covers(host, layer, scene.now()));
    }

    boolean isSilenced(@Nullable ServiceId service) {
        return service != null && service.isCompute() && isSilenced(service.place(), service.binary());
    }

    /** Whether an operator has disabled the compute. */
    boolean isRetired(ServiceId service) {
        return ledger().registrations
                .find(service.id())
                .filter(known -> known.service().isRetired())
                .isPresent();
    }

    boolean hasLeft(String host) {
        return ledger().receptionOf(host).leftRun() != null;
    }

    /** The confirmed fence of a host that has shown no life since. */
    Optional<Event.Fenced> fence(String host) {
        return ledger().fences.find(host).filter(fence -> fence.off() && !showedLifeSince(host, fence.at()));
    }

    boolean showedLifeSince(String host, Instant when) {
        return ledger().pulses
                        .find(host)
                        .filter(pulse -> pulse.heardAt().isAfter(when))
                        .isPresent()
                || ledger().vigils
                        .find(host)
                        .map(Vigil::alive)
                        .filter(peer -> peer.askedAt().isAfter(when))
                        .isPresent()
                || hasAnsweredSince(ServiceId.compute(host), when);
    }

    /** A message that the tap shows may be old. An answer to a later ping cannot be. */
    boolean hasAnsweredSince(ServiceId service, Instant when) {
        return ledger().probes
                .find(service.id())
                .filter(probing -> probing.answeredAt().isAfter(when))
                .isPresent();
    }

    /** Whether a silent host's compute has lately answered or spoken. One that is deaf still sends its reports. */
    boolean isOnTheBus(Vigil vigil) {
        var compute = ServiceId.compute(vigil.host());
        Instant lately = Patience.later(vigil.since(), scene.now().minus(Patience.RESTART));
        return hasAnsweredSince(compute, lately) || ledger().livesOf(compute).wasHeardAfter(lately);
    }

    /** Whether the spy has given no cause for doubt. */
    boolean isAttended(String host) {
        return ledger().pulses.get(host) != null
                && ledger().vigils.get(host) == null
                && !hasLeft(host)
                && fence(host).isEmpty();
    }

    /** Whether the spy would have told of any change up to a moment ago. */
    boolean isCurrent(String host) {
        return isAttended(host)
                && ledger().pulses
                        .find(host)
                        .filter(pulse -> !scene.passed(pulse.heardAt(), pulse.patience()))
                        .isPresent();
    }

    /** Whether no spy sees the server's guest, and the host's would. */
    boolean seesNoGuest(String host, String serverId) {
        return ledger().keenSpies.get(host) != null
                && isCurrent(host)
                && ledger().receptionOf(host).isCaughtUp()
                && ledger().hostsOf(serverId).isEmpty();
    }

    /** Whether the spy has been heard without a break since a little before then. */
    boolean wasWatchedAt(String host, Instant when) {
        return ledger().layers
                .find(Layer.id(Layer.SPY, host))
                .filter(spy -> spy.state() == Layer.State.UP && Patience.passed(spy.since(), Patience.LIVE, when))
                .isPresent();
    }

    /** Whether the host has a finding, or may be about to get one, that accounts for all its layers. */
    boolean isHostInDoubt(String host) {
        return fence(host).isPresent()
                || ledger().vigils
                        .find(host)
                        .filter(vigil -> vigil.accountsForLayers(scene.now()))
                        .isPresent();
    }

    /**
     * Whether it has lately started or stalled, so that only a ping can tell how it is. In a large cloud, one that
     * Tiercel merely sees for the first time waits for its turn.
     */
    boolean hasJustChanged(Incarnation process) {
        boolean started = process.isStarting()
                && (process.end() != null || ledger().pulses.size() <= Pulses.FEW);
        return (started || process.is(Watched.Condition.STALLED)) && !scene.passed(process.since(), Patience.SILENCE);
    }

    List<Incarnation> processesOf(String host) {
        return ledger().processes.startingWith(Ledger.key(host, ""));
    }

    Optional<Incarnation> process(ServiceId service) {
        return service.isCompute()
                ? ledger().processes.find(Ledger.key(service.place(), service.binary()))
                : Optional.empty();
    }

    /** Those of a service whose workers share a queue, such as {@code nova-conductor} and {@code nova-conductor-2}. */
    List<Incarnation> workersOf(ServiceId shared) {
        return ledger().processesNamed(shared.binary());
    }

    /** The first crash after then that is still known, of any of the program's processes or their workers. */
    Optional<Evidence> crashAmong(String binary, Instant when) {
        return ledger().processesNamed(binary).stream()
                .flatMap(Incarnation::crashes)
                .filter(crash -> crash.at().isAfter(when))
                .min(Comparator.comparing(Evidence::at));
    }

    /** One just when a message was read, or a moment before: the message may have waited in a queue. */
    Optional<Evidence> crashAround(String binary, Instant when) {
        return crashAmong(binary, when.minus(Patience.LIVE))
                .filter(crash -> !Patience.passed(when, Patience.RESTART, crash.at()));
    }

    /** Whether the process has exited, and nothing answers in its place. */
    boolean isGone(Incarnation process) {
        var end = process.end();
        return end != null
                && !end.outlived()
                && !process.seen().condition().lives()
                && !process.is(Watched.Condition.ABSENT)
                && ledger().probes
                        .find(process.id())
                        .filter(probing ->
                                probing.answeredAt().equals(probing.last().beganAt())
                                        && probing.answeredAt().isAfter(end.at()))
                        .isEmpty();
    }

    /** How the compute that was at work at {@code busyAt} came to its end, if that is certain and was not planned. */
    Optional<Death> death(ServiceId compute, Instant busyAt) {
        String host = compute.place();
        var fenced = fence(host)
                .map(fence -> new Death(
                        Finding.Reason.OWNER_FENCED,
                        fence.at(),
                        "%s was fenced at %s".formatted(host, Words.of(fence.at())),
                        HostWords.evidence(fence)));
        return fenced.or(() -> process(compute).filter(Incarnation::live).flatMap(process -> {
            var end = process.end();
            if (end == null || !end.last().condition().died() || hasAnsweredSince(compute, end.at())) {
                return Optional.empty();
            }
            // A spy that was frozen or dead notices an exit late, when a successor may long have been at work.
            boolean seenAtOnce = wasWatchedAt(host, end.at()) && wereSpiesReadAt(end.at());
            if (!seenAtOnce && !(isGone(process) && hadNoConsumerAfter(compute, end.at()))) {
                return Optional.empty();
            }
            // The tap can see a process's last message a moment after its exit, but a successor's work is not its own.
            boolean itsWork = !busyAt.isAfter(end.at())
                    || (isGone(process) && isCurrent(host) && !Patience.passed(end.at(), Patience.LIVE, busyAt));
            return itsWork
                    ? Optional.of(new Death(
                            Finding.Reason.OWNER_EXITED,
                            end.at(),
                            "%s exited at %s".formatted(compute, Words.of(end.at())),
                            new Evidence(
                                    end.at(),
                                    Evidence.Source.SPY,
                                    compute + ": " + end.last().detail())))
                    : Optional.empty();
        }));
    }

    /** What is read from a backlog can be dated too late. */
    private boolean wereSpiesReadAt(Instant when) {
        return ledger().sights
                .find(Sources.SPIES)
                .filter(spies ->
                        !spies.isClear(scene.now()) || spies.last().since().isAfter(when))
                .isEmpty();
    }

    private boolean hadNoConsumerAfter(ServiceId service, Instant when) {
        return scene.probing(service)
                .map(Probing::last)
                .filter(probe -> probe.consumers() == 0 && probe.beganAt().isAfter(when))
                .isPresent();
    }

    /** Whether any service on the same bus has just answered. */
    boolean busCarries(Probing failing) {
        return ledger().answers
                .find(failing.last().bus())
                .filter(other -> other.hasAnsweredSince(scene.now().minus(Patience.RESTART)))
                .isPresent();
    }

    /** Whether the spy has come, or come back, within this time, and its compute has not answered since. */
    boolean hasJustReturned(ServiceId compute, Duration time) {
        return ledger().layers
                .find(Layer.id(Layer.SPY, compute.place()))
                .filter(spy -> spy.state() == Layer.State.UP
                        && !scene.passed(spy.since(), time)
                        && !hasAnsweredSince(compute, spy.since()))
                .isPresent();
    }
}
