package org.tiercel.openstack;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;

/** Repeats what is safe to repeat, and stays away from a service for as long as it asks. */
final class Retrier {
    private static final int ATTEMPTS = 3;
    private static final Duration PAUSE = Duration.ofMillis(250);
    /** A longer wait fails the call instead: what its caller last saw of the cloud would be stale. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private static final Duration LONGEST_ABSENCE = Duration.ofMinutes(2);
    private static final Set<Integer> PASSING = Set.of(429, 502, 503, 504);
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 307, 308);

    private final Transport transport;
    private final Time time;
    private final Map<Service, Instant> notBefore = new ConcurrentHashMap<>();

    Retrier(Transport transport, Time time) {
        this.transport = transport;
        this.time = time;
    }

    /** Returns the last answer, whatever its status. A timeout is never tried again: it has used the time up. */
    Reply exchange(Call first) throws CloudException {
        Call call = first;
        for (int attempt = 1; ; attempt++) {
            awaitWelcome(call);
            Reply reply = transport.exchange(call, transport.timeout());
            boolean passing = PASSING.contains(reply.status());
            Optional<Duration> asked = passing ? reply.retryAfter() : Optional.empty();
            if (asked.isPresent()) {
                notBefore.put(call.service(), time.now().plus(Collections.min(List.of(asked.get(), LONGEST_ABSENCE))));
            }
            if (attempt == ATTEMPTS) {
                return reply;
            }
            Optional<URI> moved = movedTo(reply);
            if (moved.isPresent()) {
                call = call.at(moved.get());
            } else if (!passing
                    || (call.changes() && reply.status() != 429)
                    || asked.orElse(PAUSE).compareTo(LONGEST_WAIT) > 0) {
                return reply;
            } else if (asked.isEmpty()) {
                sleep(call, PAUSE.multipliedBy(attempt));
            }
        }
    }

    /** Only a read is redirected, and only within its host, since the token goes with it. */
    private static Optional<URI> movedTo(Reply reply) {
        return reply.headers()
                .firstValue("Location")
                .filter(location -> REDIRECTS.contains(reply.status())
                        && reply.call().method().equals("GET"))
                .flatMap(location -> Urls.redirectWithin(reply.call().url(), location));
    }

    private void awaitWelcome(Call call) throws CloudException {
        Instant now = time.now();
        Duration left = Duration.between(now, notBefore.getOrDefault(call.service(), now));
        if (left.compareTo(LONGEST_WAIT) > 0) {
            throw new CloudException(
                    Outcome.NOT_SENT, call.target() + " has asked not to be called for another " + Words.of(left));
        }
        if (left.toMillis() > 0) {
            sleep(call, left);
        }
    }

    private void sleep(Call call, Duration duration) throws CloudException {
        try {
            time.sleep(duration);
        } catch (InterruptedException e) {
            throw Transport.interrupted(Outcome.NOT_SENT, call.service());
        }
    }
}
