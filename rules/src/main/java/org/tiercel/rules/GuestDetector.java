package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.spy.Happening;

/**
 * Knows which guests run on each host, and reports one that died while Nova counts on it. Nova ends guests too, in
 * operations that Tiercel does not follow, so the API has the last word.
 */
final class GuestDetector {
    private static final Duration ASK_AGAIN = Duration.ofSeconds(10);

    /** @param serverIds sorted */
    record Guests(List<String> serverIds) {}

    /** @param reading the API's latest word since the exit */
    record Exit(
            String serverId,
            String host,
            Instant at,
            String detail,
            Instant askedAt,
            Event.@Nullable Reading reading) {}

    private final Ledger ledger;
    private final Findings findings;
    private final List<Effect> effects;

    GuestDetector(Ledger ledger, Findings findings, List<Effect> effects) {
        this.ledger = ledger;
        this.findings = findings;
        this.effects = effects;
    }

    void seeAll(String host, List<String> serverIds, Instant now) {
        keep(host, serverIds.stream());
        serverIds.forEach(id -> close(id, "its guest runs again", now));
    }

    void started(String host, String serverId, Instant now) {
        keep(host, Stream.concat(ledger.guestsOf(host).stream(), Stream.of(serverId)));
        close(serverId, "its guest runs again", now);
    }

    void exited(String host, Happening.GuestExited exit, Instant at) {
        String id = exit.serverId();
        keep(host, ledger.guestsOf(host).stream().filter(other -> !other.equals(id)));
        if (exit.how().died()) {
            ledger.exits.put(id, new Exit(id, host, at, exit.detail(), Instant.EPOCH, null));
        }
    }

    private void keep(String host, Stream<String> serverIds) {
        ledger.guests.put(host, new Guests(serverIds.distinct().sorted().toList()));
    }

    void read(Event.Reading reading) {
        ledger.exits
                .find(reading.serverId())
                .filter(exit -> Patience.passed(exit.at(), Patience.SECOND_LOOK, reading.at()))
                .ifPresent(exit -> ledger.exits.put(
                        exit.serverId(),
                        new Exit(exit.serverId(), exit.host(), exit.at(), exit.detail(), exit.askedAt(), reading)));
    }

    private void close(String serverId, String how, Instant now) {
        ledger.exits.remove(serverId);
        findings.resolve(Subject.Type.GUEST, serverId, how, now);
    }

    void tick(Scene scene) {
        for (Exit exit : ledger.exits.values()) {
            String over = whyOver(exit, scene.ground());
            if (over != null) {
                close(exit.serverId(), over, scene.now());
            } else if (scene.passed(exit.at(), Patience.SECOND_LOOK)
                    && scene.ground().isCurrent(exit.host())) {
                inquire(exit, scene);
            }
        }
    }

    private @Nullable String whyOver(Exit exit, Ground ground) {
        if (ground.isSilenced(exit.host(), null)) {
            return "its host was silenced";
        }
        if (ground.fence(exit.host()).isPresent()
                || ground.hasLeft(exit.host())
                || ledger.pulses.get(exit.host()) == null) {
            return "its host is no longer watched";
        }
        var reading = exit.reading();
        if (reading == null) {
            return null;
        }
        Snapshot snapshot = reading.snapshot();
        if (snapshot == null) {
            return "the server is gone";
        }
        Server server = snapshot.server();
        if (!exit.host().equals(server.host())) {
            return "the server has left that host";
        }
        return server.vmState().equals("active") ? null : "the server is " + server.describe();
    }

    private void inquire(Exit exit, Scene scene) {
        var reading = exit.reading();
        Snapshot snapshot = reading == null ? null : reading.snapshot();
        // The guest may have started again just before the reading, and word of that still be on its way.
        if (reading != null
                && snapshot != null
                && snapshot.server().taskState() == null
                && ledger.receptionOf(exit.host()).isCaughtUp()
                && ledger.pulses
                        .find(exit.host())
                        .filter(pulse -> Patience.passed(reading.at(), Patience.FRESH_READING, pulse.heardAt()))
                        .isPresent()) {
            raise(exit, snapshot.server(), reading.at(), scene.now());
        }
        Duration waited = Duration.between(exit.at(), scene.now()).dividedBy(10);
        if (scene.passed(exit.askedAt(), ASK_AGAIN)
                && (scene.passed(exit.askedAt(), waited) || scene.passed(exit.askedAt(), Patience.MASS_WINDOW))) {
            effects.add(new Effect.Ask(new Command.Inspect(scene.now(), exit.serverId())));
            ledger.exits.put(
                    exit.serverId(),
                    new Exit(exit.serverId(), exit.host(), exit.at(), exit.detail(), scene.now(), reading));
        }
    }

    private void raise(Exit exit, Server server, Instant readAt, Instant now) {
        var why = new Explanation(
                Finding.Reason.GUEST_EXITED,
                server.name() + " is ACTIVE, but its guest has died",
                "its guest on %s exited at %s: %s".formatted(exit.host(), Words.of(exit.at()), exit.detail()),
                "Nova will set it to SHUTOFF when it notices. A hard reboot starts it again; look for an out-of-memory kill on the host first.",
                List.of(
                        new Evidence(exit.at(), Evidence.Source.SPY, exit.detail()),
                        new Evidence(readAt, Evidence.Source.API, "the server is " + server.describe())));
        findings.raise(new Subject(Subject.Type.GUEST, server.id(), server.name()), why, List.of(), now);
    }
}
