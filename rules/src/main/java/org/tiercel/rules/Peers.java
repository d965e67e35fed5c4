package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.ServiceId;
import org.tiercel.core.spy.Outcome;

/**
 * Has spies probe each other's hosts. A failure to reach a host counts only from a peer that has reached it before:
 * otherwise a firewall in front of the spy's port would make a dead spy look like a dead host.
 */
final class Peers {
    private static final int ASKED = 3;
    private static final Duration RENEW = Duration.ofMinutes(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    /** So many tries come close together, and the rest seldom. */
    private static final int QUICK_ROUNDS = 10;

    /**
     * @param peers those that reached the host at these addresses when they last tried, while it was well
     * @param tries how often it has been tried since enough peers last reached it
     */
    record Witnesses(List<String> addresses, List<String> peers, Instant askedAt, int tries) {}

    /** The hosts whose spies can be asked, sorted. */
    record Live(List<String> hosts) {
        boolean contains(String host) {
            return Collections.binarySearch(hosts, host) >= 0;
        }

        int size() {
            return hosts.size();
        }
    }

    private final Ledger ledger;
    private final Findings findings;
    private final List<Effect> effects;

    Peers(Ledger ledger, Findings findings, List<Effect> effects) {
        this.ledger = ledger;
        this.findings = findings;
        this.effects = effects;
    }

    void answer(Event.Peered peered) {
        String host = peered.target();
        Outcome.Result result = peered.outcome().result();
        boolean life = result == Outcome.Result.DONE || result == Outcome.Result.HOST_ONLY;
        Vigil vigil = ledger.vigils.get(host);
        if (vigil != null && life) {
            ledger.vigils.put(host, vigil.reached(peered));
        } else if (vigil != null && result == Outcome.Result.UNREACHABLE && of(host).contains(peered.peer())) {
            ledger.vigils.put(host, vigil.missed(peered));
        } else if (result == Outcome.Result.DONE) {
            change(host, Stream.concat(Stream.of(peered.peer()), of(host).stream()));
        } else if (vigil == null && result == Outcome.Result.UNREACHABLE) {
            // The host may have died a moment ago. Only a beat after this shows that the path is what failed.
            ledger.doubts.put(Ledger.key(host, peered.peer()), peered);
        }
    }

    private void change(String host, Stream<String> peers) {
        var kept = peers.distinct().limit(2L * ASKED).toList();
        ledger.witnesses
                .find(host)
                .ifPresent(known -> ledger.witnesses.put(
                        host, new Witnesses(known.addresses(), kept, known.askedAt(), known.tries())));
    }

    List<String> of(String host) {
        return ledger.witnesses.find(host).map(Witnesses::peers).orElse(List.of());
    }

    /** Keeps a well host's witnesses current, and says so where it has none. */
    void rehearse(Pulse pulse, Live live, Instant now) {
        String host = pulse.host();
        for (Event.Peered miss : ledger.doubts.startingWith(Ledger.key(host, ""))) {
            if (Patience.passed(miss.at(), Patience.LIVE, pulse.heardAt())) {
                ledger.doubts.remove(Ledger.key(host, miss.peer()));
                change(host, of(host).stream().filter(peer -> !peer.equals(miss.peer())));
            }
        }
        var known = ledger.witnesses
                .find(host)
                .filter(old -> old.addresses().equals(pulse.addresses()))
                .orElse(new Witnesses(pulse.addresses(), List.of(), Instant.EPOCH, 0));
        long present = known.peers().stream().filter(live::contains).count();
        boolean enough = present >= Math.min(ASKED, live.size() - 1);
        int tries = enough ? 0 : known.tries();
        Duration pause = enough ? RENEW : tries < QUICK_ROUNDS ? Patience.PEER_ROUND : Patience.HANDOVER;
        boolean due = live.size() > 1
                && (Patience.passed(known.askedAt(), pause, now)
                        || known.askedAt().isAfter(now));
        if (due) {
            ask(pulse, known.peers().stream().filter(live::contains).limit(ASKED), live, tries, now);
        }
        ledger.witnesses.put(
                host,
                new Witnesses(known.addresses(), known.peers(), due ? now : known.askedAt(), due ? tries + 1 : tries));
        if (present == 0 && tries > QUICK_ROUNDS) {
            findings.raise(HostWords.spy(host), HostWords.unprobed(pulse, now), List.of(), now);
        } else {
            resolve(host, enough && present == 0 ? "there is no other spy" : "another spy reaches it", now);
        }
    }

    /** Ends the finding that the host cannot be probed. */
    void resolve(String host, String how, Instant now) {
        findings.open(HostWords.spy(host), Finding.Reason.CANNOT_SEE)
                .ifPresent(open -> findings.resolve(open, how, now));
    }

    /** Asks about a silent host, and pings its compute, when the next round is due. */
    Vigil inquire(Pulse pulse, Vigil vigil, Live live, Scene scene, Instant sightSince) {
        boolean quick = vigil.rounds() < QUICK_ROUNDS || !scene.passed(sightSince, Patience.SILENCE);
        if (!scene.passed(vigil.askedAt(), quick ? Patience.PEER_ROUND : LONGEST_PAUSE)) {
            return vigil;
        }
        var first = Stream.concat(Stream.ofNullable(vigil.alive()).map(Event.Peered::peer), of(pulse.host()).stream());
        ask(pulse, first.filter(live::contains).distinct().limit(ASKED), live, vigil.rounds(), scene.now());
        ping(pulse.host(), scene);
        return vigil.asked(scene.now());
    }

    /** The conductor's answer shows that the bus works. */
    void ping(String host, Scene scene) {
        var compute = ServiceId.compute(host);
        String bus = scene.busOf(compute);
        if (bus != null) {
            effects.add(new Effect.Ask(new Command.Ping(scene.now(), compute)));
            effects.add(new Effect.Ask(new Command.Ping(scene.now(), ServiceId.conductor(bus))));
        }
    }

    /** Fills up with others, who differ from host to host and from round to round, so that they are seldom neighbours. */
    private void ask(Pulse pulse, Stream<String> first, Live live, int round, Instant now) {
        var peers = new LinkedHashSet<>(first.toList());

        int start = Ids.of("p", pulse.host(), round).hashCode();
        long stride = live.size() > 3 * ASKED ? live.size() / (ASKED + 1) : 1;
        for (int i = 0; i < live.size() && peers.size() < ASKED; i++) {
            peers.add(live.hosts().get(Math.floorMod(start + i * stride, live.size())));
            peers.remove(pulse.host());
        }
        if (!peers.isEmpty() && !pulse.addresses().isEmpty()) {
            effects.add(new Effect.Ask(new Command.Reach(now, pulse.host(), pulse.addresses(), List.copyOf(peers))));
        }
    }

    void forget(String host) {
        ledger.witnesses.remove(host);
        ledger.doubts
                .startingWith(Ledger.key(host, ""))
                .forEach(miss -> ledger.doubts.remove(Ledger.key(host, miss.peer())));
    }
}
