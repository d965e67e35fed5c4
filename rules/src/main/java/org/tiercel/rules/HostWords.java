package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.rules.Vigil.Verdict;

/**
 * Tells a person what is known of a host.
 *
 * @param fence the last attempt to fence it, if it has shown no life since
 * @param witnesses how many peers can probe it
 */
record HostWords(Pulse pulse, @Nullable Vigil vigil, Event.@Nullable Fenced fence, int witnesses, Ground ground) {
    record Health(String name, Layer.State state, String detail) {}

    private String host() {
        return pulse.host();
    }

    private boolean isOff() {
        return fence != null && fence.off();
    }

    private static Subject subject(String host) {
        return new Subject(Subject.Type.HOST, host, host);
    }

    static Subject spy(String host) {
        return new Subject(Subject.Type.SPY, host, "the spy on " + host);
    }

    /** The host's own layer, and its spy's. */
    List<Health> layers() {
        if (isOff()) {
            return both(Layer.State.DOWN, "fenced: its power is off", Layer.State.DOWN, "its host is fenced");
        }
        if (ground.hasLeft(host())) {
            return both(
                    Layer.State.SUSPECT, "not watched: its spy was stopped", Layer.State.SUSPECT, "stopped on request");
        }
        if (vigil == null) {
            int guests = ground.scene().ledger().guestsOf(host()).size();
            return both(
                    Layer.State.UP,
                    Words.count(guests, "guest") + "; " + Words.count(witnesses, "peer") + " can probe it",
                    Layer.State.UP,
                    "heard");
        }
        String silent = "silent since " + Words.of(pulse.heardAt());
        Verdict verdict = vigil.verdict();
        String detail = verdict == Verdict.UNREACHABLE
                ? (fence == null ? "unreachable" : "unreachable, and its fence failed")
                : verdict == Verdict.CUT_OFF ? "cut off from Tiercel" : "its spy is silent";
        return both(Layer.State.SUSPECT, detail, Layer.State.SUSPECT, silent);
    }

    private static List<Health> both(Layer.State host, String hostDetail, Layer.State spy, String spyDetail) {
        return List.of(new Health(Layer.HOST, host, hostDetail), new Health(Layer.SPY, spy, spyDetail));
    }

    Trouble trouble() {
        Explanation why = explain();
        var compute = ServiceId.compute(host());
        if (why.reason().kind() == Finding.Kind.BLIND_SPOT) {
            return new Trouble(subject(host()), why, List.of(), new ServiceId(Layer.SPY, host()));
        }
        var processes = ground.processesOf(host()).stream()
                .filter(process -> process.seen().condition().lives()
                        || process.seen().condition().died())
                .map(Incarnation::subject);
        var guests =
                ground.scene().ledger().guestsOf(host()).stream().map(id -> new Subject(Subject.Type.GUEST, id, id));
        return new Trouble(subject(host()), why, Trouble.shown(Stream.concat(processes, guests)), compute);
    }

    private Explanation explain() {
        String host = host();
        String silent = "its spy has been silent since " + Words.of(pulse.heardAt());
        if (fence != null && fence.off()) {
            return because(
                    Reason.HOST_FENCED,
                    host + " is down",
                    silent + ", and its power controller confirms that it is off",
                    "Its servers can be evacuated: see tiercel repairs. Mend the host and power it on; it can then be readmitted.");
        }
        Vigil inquiry = requireNonNull(vigil);
        var alive = inquiry.alive();
        boolean reached = alive != null && inquiry.misses().isEmpty();
        return switch (requireNonNull(inquiry.verdict())) {
            case UNREACHABLE ->
                fence == null
                        ? because(
                                Reason.HOST_UNREACHABLE,
                                host + " is unreachable",
                                silent + ", other hosts cannot reach it, and nothing of it answers on the bus",
                                "It may be dead or only cut off, and its guests may be running. Only a fence makes it safe to evacuate: see tiercel repairs.")
                        : because(
                                Reason.FENCE_FAILED,
                                host + " is unreachable, and could not be fenced",
                                silent + ", and its fence failed: " + fence.detail(),
                                "Its guests may be running, so nothing is evacuated. Look at the host and its power controller, then approve the fence again.");
            case CUT_OFF ->
                because(
                        Reason.HOST_CUT_OFF,
                        host + " is cut off from Tiercel",
                        silent
                                + (reached
                                        ? ", but it answers other hosts' spies"
                                        : " and other hosts cannot reach it, but its compute is heard on the bus"),
                        "The host lives, and its spy keeps what it sees for later. Look at the network between it and Tiercel's Kafka.");
            case SPY_SILENT ->
                because(
                        Reason.SPY_SILENT,
                        "the spy on " + host + " is silent",
                        silent
                                + (reached
                                        ? ", but the host answers other hosts"
                                        : ", and nothing shows whether the host lives"),
                        "Start or restart the spy. Until then Tiercel knows this host only from the bus and the API, and will not fence it.");
        };
    }

    private Explanation because(Reason reason, String summary, String cause, String advice) {
        var evidence = new ArrayList<Evidence>();
        evidence.add(new Evidence(pulse.heardAt(), Evidence.Source.SPY, "the last heartbeat of the spy on " + host()));
        if (vigil != null) {
            Stream.concat(Stream.ofNullable(vigil.alive()), vigil.misses().stream())
                    .map(peered -> new Evidence(
                            peered.at(),
                            Evidence.Source.PEER,
                            "from " + peered.peer() + ": " + peered.outcome().detail()))
                    .forEach(evidence::add);
        }
        ground.scene().probing(ServiceId.compute(host())).map(Probing::evidence).ifPresent(evidence::add);
        Stream.ofNullable(fence).map(HostWords::evidence).forEach(evidence::add);
        return new Explanation(reason, summary, cause, advice, evidence);
    }

    static Evidence evidence(Event.Fenced fence) {
        return new Evidence(fence.at(), Evidence.Source.FENCE, fence.host() + ": " + fence.detail());
    }

    static Explanation unprobed(Pulse pulse, Instant now) {
        String cause = pulse.addresses().isEmpty()
                ? "it gives no address to probe"
                : "no other spy reaches it at " + String.join(" or ", pulse.addresses());
        return new Explanation(
                Reason.CANNOT_SEE,
                pulse.host() + " cannot be probed",
                cause,
                "Should it fall silent, Tiercel could not tell a dead host from a dead spy, and would not fence it. Open that port to the other hosts, or set the spy's listen and advertise.",
                List.of(new Evidence(now, Evidence.Source.PEER, cause)));
    }

    static Trouble mass(List<Vigil> together, int counted, Ground ground) {
        Scene scene = ground.scene();
        long alive = together.stream()
                .filter(vigil -> (vigil.alive() != null && vigil.misses().isEmpty()) || ground.isOnTheBus(vigil))
                .count();
        String clue = alive == together.size()
                ? "all of them show life in other ways, so look at their spies and at the path to Tiercel's Kafka"
                : (alive == 0 ? "none of them is" : "only " + alive + " of them are")
                        + " known to live, so look at the network and the power that they share";
        var evidence = together.stream()
                .limit(20)
                .flatMap(vigil -> scene.ledger().pulses.find(vigil.host()).stream())
                .map(pulse -> new Evidence(
                        pulse.heardAt(), Evidence.Source.SPY, "the last heartbeat of the spy on " + pulse.host()))
                .toList();
        var why = new Explanation(
                Reason.MASS_FAILURE,
                "%d of %d hosts are silent together".formatted(together.size(), Math.max(counted, together.size())),
                "so many hosts seldom die at once, and none is fenced; " + clue,
                "Automatic repairs have stopped. Mend the common cause, then run: tiercel resume",
                evidence);
        return new Trouble(
                MassFailure.CLOUD,
                why,
                Trouble.shown(together.stream().map(vigil -> subject(vigil.host()))),
                new ServiceId(Layer.HOST, "*"));
    }
}
