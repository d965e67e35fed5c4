package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;

/** Keeps a token at hand. Whatever fails here, the call that needed the token was not sent. */
final class Keystone {
    private static final Logger LOG = LoggerFactory.getLogger(Keystone.class);
    private static final Duration RETRY_RENEWAL = Duration.ofSeconds(30);
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

    private final CloudConfig config;
    private final Transport transport;
    private final Retrier retrier;
    private final Time time;
    private final ReentrantLock renewing = new ReentrantLock();
    private volatile @Nullable Token held;

    Keystone(CloudConfig config, Transport transport, Retrier retrier, Time time) {
        this.config = config;
        this.transport = transport;
        this.retrier = retrier;
        this.time = time;
    }

    Token token() throws CloudException {
        Token token = held;
        if (token == null || !time.now().isBefore(token.expiresAt())) {
            return replace(token);
        }
        if (time.now().isBefore(token.renewAt()) || renewing.isLocked()) {
            return token;
        }
        try {
            return replace(token);
        } catch (CloudException e) {
            LOG.warn("Keeping the old token until it expires: {}", e.getMessage());
            held = new Token(token.secret(), token.body(), time.now().plus(RETRY_RENEWAL), token.expiresAt());
            return token;
        }
    }

    /** Threads that find the same token stale share one new one. */
    Token replace(@Nullable Token stale) throws CloudException {
        try {
            if (!renewing.tryLock(transport.timeout().toMillis(), TimeUnit.MILLISECONDS)) {
                throw new CloudException(
                        Outcome.NOT_SENT,
                        "Keystone at %s gave no token within %s"
                                .formatted(config.identityUrl(), Words.of(transport.timeout())));
            }
        } catch (InterruptedException e) {
            throw Transport.interrupted(Outcome.NOT_SENT, Service.IDENTITY);
        }
        try {
            Token token = held;
            if (token == null || (stale != null && token.secret().equals(stale.secret()))) {
                token = logIn();
                held = token;
            }
            return token;
        } catch (CloudException e) {
            throw e.isLoginRefused() ? e : new CloudException(Outcome.NOT_SENT, e.getMessage());
        } finally {
            renewing.unlock();
        }
    }

    /** Asks Keystone briefly whether it is there, and says what is wrong if it is not. */
    Optional<String> trouble() {
        try {
            Reply reply = transport.exchange(
                    Call.get(Service.IDENTITY, config.identityUrl()),
                    Collections.min(List.of(PROBE_TIMEOUT, transport.timeout())));
            return reply.status() >= 500 ? Optional.of(reply.toString()) : Optional.empty();
        } catch (CloudException e) {
            return Thread.currentThread().isInterrupted() ? Optional.empty() : Optional.of(e.getMessage());
        }
    }

    private Token logIn() throws CloudException {
        var url = URI.create(config.identityUrl() + "/auth/tokens");
        Reply reply = retrier.exchange(new Call(
                Service.IDENTITY, "POST", url, Map.of(), config.credentials().request(), false, Call.USUAL_LIMIT));
        if (reply.status() == 401) {
            throw CloudException.refusedLogin(
                    "%s does not accept %s. Check the secret, the domains, and that the user has a role there"
                            .formatted(reply.call().target(), config.who()));
        }
        if (reply.status() >= 500) {
            throw refusal("Keystone is down: " + reply);
        }
        if (!reply.ok()) {
            // Only Keystone's own words are shown: another server might repeat the request, in any encoding.
            throw refusal(reply
                    + (reply.json().at("/error/message").isTextual() && reply.status() != 400
                            ? ": " + reply.explanation(config.credentials().secret())
                            : ". Check auth_url and the other values under auth"));
        }
        return read(reply);
    }

    private Token read(Reply reply) throws CloudException {
        JsonNode body = reply.json().path("token");
        String secret = reply.headers().firstValue("X-Subject-Token").orElse("");
        Optional<Instant> expiry = Skew.parse(body.path("expires_at").asText());
        if (!secret.matches("[!-~]+") || expiry.isEmpty()) {
            throw refusal(reply + " without a token. Check auth_url");
        }
        if (!body.has("project")) {
            throw CloudException.refusedLogin(
                    "Keystone gave " + config.who() + " a token for no project. Set project_name or project_id");
        }
        // Its life is measured on Keystone's clock alone, which may differ from ours.
        Instant issued =
                Skew.parse(body.path("issued_at").asText()).or(reply::date).orElse(reply.arrivedAt());
        Duration life = Duration.between(issued, expiry.get());
        return new Token(
                secret,
                body,
                reply.arrivedAt().plus(life.dividedBy(4).multipliedBy(3)),
                reply.arrivedAt().plus(life));
    }

    private static CloudException refusal(String message) {
        return new CloudException(Outcome.NOT_SENT, message);
    }
}
