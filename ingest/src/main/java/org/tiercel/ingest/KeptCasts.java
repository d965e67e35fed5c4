package org.tiercel.ingest;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.cloud.Tokens;
import org.tiercel.core.repair.Casts;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Envelope;

/** Keeps the casts of every bus, and publishes one again when the reconciler asks. */
public final class KeptCasts implements Casts {
    private static final long MOST_BYTES = 32L << 20;

    /** The receiver calls Glance, Neutron and Cinder with the token, and would fail half-way without it. */
    private static final Duration TOKEN_MARGIN = Duration.ofMinutes(5);

    /** The broker drops a copy that no consumer has taken by then, so that none waits for a restart. */
    private static final Duration COPY_LIFE = Duration.ofSeconds(5);

    private static final Duration CATCH_UP = Duration.ofSeconds(3);

    private record Bus(Broker broker, Lookout tap) {}

    private final Tokens tokens;
    private final CastShelf shelf;
    private final Map<String, Bus> buses = new ConcurrentHashMap<>();

    /** @param longest how long a cast is kept */
    public KeptCasts(Tokens tokens, Duration longest) {
        this.tokens = tokens;
        shelf = new CastShelf(MOST_BYTES, longest);
    }

    /** What the bus's tap must tell of each message, before it reports the next sight. */
    Tap.Listener keeperOf(Broker broker, Lookout tap) {
        buses.put(broker.name(), new Bus(broker, tap));
        return new CastKeeper(shelf, broker.name());
    }

    void expire() {
        shelf.expire(Instant.now());
    }

    @Override
    public Optional<Kept> latest(String serverId) {
        return shelf.of(serverId).map(item -> item.cast);
    }

    @Override
    public Optional<String> objection(Kept cast) throws CloudException {
        var item = find(cast);
        if (item.isEmpty()) {
            return Optional.of(GONE);
        }
        var objection = tokenObjection(item.get());
        if (objection.isPresent()) {
            return objection;
        }
        awaitTap(busOf(item.get()).tap());
        try (var session = busOf(item.get()).broker().open()) {
            return busObjection(item.get(), session);
        } catch (IOException e) {
            throw new CloudException(Outcome.NOT_SENT, Words.cause(e));
        }
    }

    /** Straight into the queue: its binding may still be lost, and no tap takes the copy for a new cast. */
    @Override
    public void publish(Kept cast) throws CloudException {
        var item = find(cast).orElseThrow(() -> new CloudException(Outcome.REFUSED, GONE));
        Outcome ifItFails = Outcome.NOT_SENT;
        try (var session = busOf(item).broker().open()) {
            var objection = busObjection(item, session);
            if (objection.isPresent() || !shelf.remove(item)) {
                throw new CloudException(Outcome.REFUSED, objection.orElse(GONE));
            }
            ifItFails = Outcome.UNKNOWN;
            session.publish("", cast.receiver().queue(), item.body, COPY_LIFE);
        } catch (IOException e) {
            throw new CloudException(ifItFails, Words.cause(e));
        }
    }

    private Optional<CastShelf.Item> find(Kept cast) {
        return shelf.of(cast.servers().get(0)).filter(item -> item.cast.equals(cast));
    }

    private Bus busOf(CastShelf.Item item) {
        return requireNonNull(buses.get(item.bus));
    }

    private Optional<String> tokenObjection(CastShelf.Item item) throws CloudException {
        String token;
        try {
            token = Envelope.open(Envelope.parse(item.body))
                    .path("_context_auth_token")
                    .textValue();
        } catch (Envelope.Unreadable e) {
            return Optional.of("its cast " + e.getMessage());
        }
        if (token == null) {
            return Optional.of("its cast carries no token");
        }
        return tokens.lifeLeft(token).compareTo(TOKEN_MARGIN) < 0
                ? Optional.of("its token is no longer good, or expires within " + Words.of(TOKEN_MARGIN))
                : Optional.empty();
    }

    /** Any receipt that was sent before now has then taken its cast off the shelf. */
    private static void awaitTap(Lookout tap) throws CloudException {
        Instant asked = Instant.now();
        try {
            while (!tap.hasSeenUpTo(asked)) {
                if (Due.after(asked, CATCH_UP, Instant.now())) {
                    throw new CloudException(Outcome.NOT_SENT, "Tiercel has not read the bus up to the present");
                }
                Thread.sleep(20);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CloudException(Outcome.NOT_SENT, "interrupted while waiting for the bus");
        }
    }

    private Optional<String> busObjection(CastShelf.Item item, Broker.Session session) throws IOException {
        String name = item.cast.receiver().queue();
        var queue = session.look(name).orElse(new Broker.QueueState(0, 0));
        if (queue.consumers() != 1) {
            return Optional.of("the queue %s has %s".formatted(name, Words.count(queue.consumers(), "consumer")));
        }
        if (queue.waiting() > 0) {
            return Optional.of("messages wait in the queue " + name);
        }
        if (busOf(item)
                .tap()
                .clearSince()
                .filter(since -> !since.isAfter(item.at))
                .isEmpty()) {
            return Optional.of("Tiercel's view of the bus has had a gap, which may hide a receipt");
        }
        return find(item.cast).isPresent() ? Optional.empty() : Optional.of(GONE);
    }
}
