package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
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
    /** To ask for more pings on a mere guess would only delay those that a finding waits for. */
    static final int MOST_EARLY_PINGS = 30;

    /** Of well hosts, in one round. Every spy reads every order. */
    static final int MOST_REHEARSED = 25;

    private static final int ASKED = 3;
    private static final Duration RENEW = Duration.ofMinutes(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    /** So many tries come close together, and the rest seldom. */
    private static final int QUICK_ROUNDS = 10;

    /**
     * @param peers those that reached the host at these addresses when they last tried, while it was well
     * @param tries how often it has been tried since enough peers last reached it
     * @param missed whether a peer that was asked has not reached the spy; tries that were never sent show nothing
     */
    record Witnesses(List<String> addresses, List<String> peers, Instant askedAt, int tries, boolean missed) {}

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

    /** When each well host is to be probed next. */
    private final Map<String, Instant> turns = new HashMap<>();

    private Live mustered = new Live(List.of());
    private Set<String> unheard = Set.of();
    private boolean hostsChanged;

    Peers(Ledger ledger, Findings findings, List<Effect> effects) {
        this.ledger = ledger;
        this.findings = findings;
        this.effects = effects;
        ledger.pulses.observe((host, before, after) -> hostsChanged |= before == null || after == null);
    }

    /** @param affected is given each host that may have gained or lost a witness since the last round */
    Live muster(Set<String> silent, Consumer<String> affected) {
        if (!hostsChanged && silent.equals(unheard)) {
            return mustered;
        }
        var heard = new ArrayList<String>();
        ledger.pulses.forEach((host, pulse) -> {
            if (!silent.contains(host)) {
                heard.add(host);
            }
        });
        var changed = new HashSet<>(mustered.hosts());
        for (String host : heard) {
            if (!changed.remove(host)) {
                changed.add(host);
            }
        }
        boolean few = Math.min(heard.size(), mustered.size()) <= ASKED;
        ledger.witnesses.forEach((host, known) -> {
            if (few || !Collections.disjoint(changed, known.peers())) {
                affected.accept(host);
            }
        });
        hostsChanged = false;
        unheard = silent;
        mustered = new Live(heard);
        return mustered;
    }

    void answer(Event.Peered peered) {
        String host = peered.target();
        Outcome.Result result = peered.outcome().result();
        boolean life = result == Outcome.Result.DONE || result == Outcome.Result.HOST_ONLY;
        Vigil vigil = ledger.vigils.get(host);
        if (vigil == null && result != Outcome.Result.DONE) {
            ledger.witnesses
                    .find(host)
                    .ifPresent(known -> ledger.witnesses.put(
                            host,
                            new Witnesses(known.addresses(), known.peers(), known.askedAt(), known.tries(), true)));
        }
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
                        host, new Witnesses(known.addresses(), kept, known.askedAt(), known.tries(), known.missed())));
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
                .orElse(new Witnesses(pulse.addresses(), List.of(), Instant.EPOCH, 0, false));
        long present = known.peers().stream().filter(live::contains).count();
        boolean enough = present >= Math.min(ASKED, live.size() - 1);
        int tries = enough ? 0 : known.tries();
        Duration pause = enough ? RENEW : tries < QUICK_ROUNDS ? Patience.PEER_ROUND : Patience.HANDOVER;
        if (live.size() > 1) {
            turns.put(
                    host,
                    known.askedAt().isAfter(now)
                            ? Instant.EPOCH
                            : known.askedAt().plus(pause));
        }
        boolean missed = known.missed() && !enough;
        ledger.witnesses.put(host, new Witnesses(known.addresses(), known.peers(), known.askedAt(), tries, missed));
        if (present == 0
                && tries > QUICK_ROUNDS
                && (missed
                        || pulse.addresses().isEmpty()
                        || findings.open(HostWords.spy(host), Finding.Reason.CANNOT_SEE)
                                .isPresent())) {
            findings.raise(HostWords.spy(host), HostWords.unprobed(pulse, now), List.of(), now);
        } else {
            resolve(host, enough && present == 0 ? "there is no other spy" : "another spy reaches it", now);
        }
    }

    /** Takes away the host's turn, until {@link #rehearse} gives it another. */
    void dismiss(String host) {
        turns.remove(host);
    }

    /** Has the well hosts probed that have waited longest for it. */
    void takeTurns(Live live, Instant now) {
        var due = turns.entrySet().stream()
                .filter(turn -> !turn.getValue().isAfter(now))
                .sorted(Map.Entry.<String, Instant>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .limit(MOST_REHEARSED)
                .map(Map.Entry::getKey)
                .toList();
        for (String host : due) {
            Witnesses known = requireNonNull(ledger.witnesses.get(host));
            var first = known.peers().stream().filter(live::contains).limit(ASKED);
            ask(requireNonNull(ledger.pulses.get(host)), first, live, known.tries(), now);
            ledger.witnesses.put(
                    host, new Witnesses(known.addresses(), known.peers(), now, known.tries() + 1, known.missed()));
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
        dismiss(host);
        ledger.witnesses.remove(host);
        ledger.doubts
                .startingWith(Ledger.key(host, ""))
                .forEach(miss -> ledger.doubts.remove(Ledger.key(host, miss.peer())));
    }
}
