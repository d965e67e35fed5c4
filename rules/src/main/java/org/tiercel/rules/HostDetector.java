package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.spy.Outcome;
import org.tiercel.rules.Vigil.Verdict;

/**
 * Judges each host that has a spy. Silence makes it suspect; its peers and the bus tell "cut off" from "gone"; only a
 * fence makes it down. Silence is counted only for the time in which Tiercel is known to have read every report.
 */
final class HostDetector {
    /** How long a silent host with nothing else known of it goes unreported. */
    private static final Duration UNDECIDED = Duration.ofSeconds(15);

    /** A spy that is restarted, or a network that stumbles, is back by then. */
    private static final Duration BRIEF = Duration.ofSeconds(2);

    /** How long a verdict waits for other hosts that seem to be going the same way. */
    private static final Duration COMPANY = Duration.ofSeconds(10);

    private static final Duration FORGET = Duration.ofDays(7);

    /** @param mass the one explanation of many silent hosts */
    record Round(List<Trouble> troubles, @Nullable Trouble mass) {}

    private final Ledger ledger;
    private final Limits limits;
    private final Findings findings;
    private final Layers layers;
    private final Peers peers;

    HostDetector(Ledger ledger, Limits limits, Findings findings, Layers layers, Peers peers) {
        this.ledger = ledger;
        this.limits = limits;
        this.findings = findings;
        this.layers = layers;
        this.peers = peers;
    }

    /** A word on a fence that is older than the host's last sign of life is history. */
    void fenced(Event.Fenced fence, Ground ground) {
        Event.Fenced known = ledger.fences.get(fence.host());
        if (ledger.pulses.get(fence.host()) != null
                && !ground.showedLifeSince(fence.host(), fence.at())
                && (known == null || fence.at().isAfter(known.at()))) {
            ledger.fences.put(fence.host(), fence);
        }
    }

    Round tick(Scene scene, Attention attention) {
        Ground ground = scene.ground();
        Instant now = scene.now();
        var sight = ledger.sights
                .find(Sources.SPIES)
                .filter(known -> known.isClear(now))
                .map(Sighting::last);
        var pulses = attention.pulses();
        var unheard = new HashSet<String>();
        var late = new ArrayList<String>();
        int counted = ledger.pulses.size() - pulses.size();
        int unsettled = 0;
        var missing = new ArrayList<Vigil>();
        for (Pulse pulse : pulses) {
            String host = pulse.host();
            follow(pulse, sight, ground);
            Vigil vigil = ledger.vigils.get(host);
            boolean wavering = vigil == null && pulse.wavers(now);
            if (vigil != null || wavering || ground.hasLeft(host)) {
                unheard.add(host);
            }
            if (wavering && !scene.passed(pulse.heardAt(), pulse.beats(3)) && !ground.hasLeft(host)) {
                late.add(host);
            }
            boolean old = vigil != null && !vigil.isTogether(now) && scene.passed(vigil.since(), Patience.MASS_WINDOW);
            if (!old
                    && !ground.hasLeft(host)
                    && !ground.isSilenced(host, null)
                    && ground.fence(host).isEmpty()) {
                counted++;
                unsettled += wavering || (vigil != null && vigil.verdict() == null) ? 1 : 0;
                Stream.ofNullable(vigil).forEach(missing::add);
            }
        }
        if (late.size() <= Peers.MOST_EARLY_PINGS) {
            late.forEach(
                    host -> peers.ping(host, scene)); // Two pings must fail before a verdict, so the first goes early.
        }
        if (isMass(missing.size(), counted)) {
            missing.forEach(vigil -> ledger.vigils.put(vigil.host(), vigil.together(now)));
        }
        long judged = missing.stream().filter(vigil -> vigil.verdict() != null).count();
        boolean crowded = unsettled > 1
                && (isMass(unsettled + judged, counted) || unsettled + judged >= limits.massServices())
                // They are all judged in the same round, so that the brake can count them.
                && missing.stream().noneMatch(vigil -> vigil.verdict() == null && scene.passed(vigil.since(), COMPANY));
        var live = peers.muster(unheard, attention::glanceAt);
        var troubles = new ArrayList<Trouble>();
        for (Pulse pulse : attention.pulses()) {
            Vigil vigil = ledger.vigils.get(pulse.host());
            peers.dismiss(pulse.host());
            if (vigil == null
                    && live.contains(pulse.host())
                    && sight.isPresent()
                    && !ground.isSilenced(pulse.host(), null)) {
                peers.rehearse(pulse, live, now);
            } else if (vigil == null && (ground.hasLeft(pulse.host()) || ground.isSilenced(pulse.host(), null))) {
                peers.resolve(pulse.host(), "it is not watched for now", now);
            } else if (vigil != null && sight.isPresent()) {
                vigil = peers.inquire(pulse, vigil, live, scene, sight.get().since());
                boolean waits = vigil.isTogether(now) || (crowded && vigil.verdict() == null);
                ledger.vigils.put(
                        pulse.host(), waits ? vigil : vigil.judged(judge(pulse, vigil, live, sight.get(), scene)));
            }
            report(pulse, ground).ifPresent(troubles::add);
        }
        peers.takeTurns(live, now);
        var together = ledger.vigils.values().stream()
                .filter(vigil -> vigil.isTogether(now) && !ground.isSilenced(vigil.host(), null))
                .toList();
        return new Round(troubles, together.isEmpty() ? null : HostWords.mass(together, counted, ground));
    }

    private static boolean isMass(long silent, int all) {
        return silent >= 2 && 2 * silent >= all;
    }

    /** Begins and ends the vigil, and drops a fence that the host has outlived. */
    private void follow(Pulse pulse, Optional<Event.Sight> sight, Ground ground) {
        String host = pulse.host();
        Instant now = ground.scene().now();
        if (ledger.fences
                .find(host)
                .filter(fence -> ground.showedLifeSince(host, fence.at()))
                .isPresent()) {
            ledger.fences.remove(host);
        }
        Vigil vigil = ledger.vigils.get(host);
        if (ground.hasLeft(host) || (vigil != null && isBack(pulse, vigil))) {
            ledger.vigils.remove(host);
        } else if (vigil == null && sight.filter(seen -> isOverdue(pulse, seen)).isPresent()) {
            ledger.vigils.put(host, Vigil.begin(host, now));
        }
    }

    private static boolean isBack(Pulse pulse, Vigil vigil) {
        return pulse.heardAt().isAfter(vigil.since().minus(pulse.beats(1)));
    }

    /** After a break, the spies need time to find Kafka again. */
    private static boolean isOverdue(Pulse pulse, Event.Sight sight) {
        Instant from =
                pulse.heardAt().isBefore(sight.since()) ? sight.since().plus(Patience.SPIES_RETURN) : pulse.heardAt();
        return Patience.passed(from, pulse.patience(), sight.at());
    }

    private @Nullable Verdict judge(Pulse pulse, Vigil vigil, Peers.Live live, Event.Sight sight, Scene scene) {
        Ground ground = scene.ground();
        var compute = ServiceId.compute(pulse.host());
        long witnesses = peers.of(pulse.host()).stream().filter(live::contains).count();
        int quorum = witnesses > 1 ? 2 : 1;
        boolean missed = vigil.isMissedBy(quorum, scene.now());
        boolean onTheBus = ground.isOnTheBus(vigil);
        var alive = vigil.alive();
        // A host that is known to be gone stays so until it shows life, however blind Tiercel becomes.
        if (vigil.verdict() == Verdict.UNREACHABLE && !onTheBus) {
            return Verdict.UNREACHABLE;
        }
        if (missed
                && vigil.wasJustMissedBy(quorum, scene.now())
                && !onTheBus
                && isOverdue(pulse, sight)
                && isOffTheBus(compute, pulse, scene)) {
            return Verdict.UNREACHABLE;
        }
        if (vigil.verdict() == null && !(scene.passed(vigil.since(), BRIEF) && isOverdue(pulse, sight))) {
            return null;
        }
        if (alive != null && !missed) {
            return alive.outcome().result() == Outcome.Result.DONE ? Verdict.CUT_OFF : Verdict.SPY_SILENT;
        }
        if (onTheBus && missed) {
            return Verdict.CUT_OFF;
        }
        return vigil.verdict() != null || scene.passed(vigil.since(), UNDECIDED) ? Verdict.SPY_SILENT : null;
    }

    /** True also of a host that has no compute. */
    private boolean isOffTheBus(ServiceId compute, Pulse pulse, Scene scene) {
        if (ledger.services.get(compute.id()) == null) {
            return scene.ground().process(compute).isEmpty();
        }
        return scene.sees(compute)
                && scene.bus(compute, bus -> bus.hasSettled(scene.now()))
                && scene.probing(compute)
                        .filter(probing -> !probing.isGood() && !probing.isUnbound())
                        .filter(probing -> probing.last().beganAt().isAfter(pulse.heardAt()))
                        .filter(probing -> !scene.passed(probing.last().beganAt(), Patience.SILENCE))
                        .filter(probing -> !ledger.livesOf(compute)
                                .wasHeardAfter(probing.last().beganAt()))
                        .filter(probing ->
                                probing.last().consumers() == 0 || (probing.isRepeated() && probing.busWorked()))
                        .isPresent();
    }

    private Optional<Trouble> report(Pulse pulse, Ground ground) {
        String host = pulse.host();
        Instant now = ground.scene().now();
        Vigil vigil = ledger.vigils.get(host);
        var words = new HostWords(
                pulse, vigil, ledger.fences.get(host), peers.of(host).size(), ground);
        words.layers().forEach(layer -> layers.show(layer.name(), host, layer.state(), layer.detail(), now));
        boolean fenced = ground.fence(host).isPresent();
        String over;
        if (ground.isSilenced(host, null)) {
            over = "it was silenced";
        } else if (fenced || (vigil != null && vigil.verdict() != null)) {
            return Optional.of(words.trouble());
        } else if (vigil == null) {
            over = ground.hasLeft(host) ? "its spy was stopped" : "its spy is heard again";
        } else {
            over = vigil.isTogether(now) ? "many hosts are silent, which is one failure" : "it shows life again";
        }
        findings.resolve(Subject.Type.HOST, host, over, now);
        return Optional.empty();
    }

    /** @return the hosts that were forgotten: long silent, or silent and removed from Nova */
    List<String> forgetOld(Scene scene) {
        var forgotten = new ArrayList<String>();
        for (Pulse pulse : ledger.pulses.values()) {
            String host = pulse.host();
            var compute = ServiceId.compute(host);
            boolean listed = ledger.services.get(compute.id()) != null;
            boolean removed = scene.ground().process(compute).isPresent() && scene.sees(compute);
            boolean silent = ledger.vigils.get(host) != null || scene.ground().hasLeft(host);
            if (silent && !listed && scene.passed(pulse.heardAt(), removed ? Patience.MASS_WINDOW : FORGET)) {
                findings.resolve(Subject.Type.HOST, host, "it is no longer watched", scene.now());
                peers.resolve(host, "it is no longer watched", scene.now());
                Stream.of(ledger.pulses, ledger.steady, ledger.receptions, ledger.vigils, ledger.fences, ledger.guests)
                        .forEach(table -> table.remove(host));
                peers.forget(host);
                layers.forget(Layer.id(Layer.HOST, host));
                layers.forget(Layer.id(Layer.SPY, host));
                forgotten.add(host);
            }
        }
        return forgotten;
    }
}
