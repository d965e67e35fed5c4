package org.tiercel.web;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Directory;
import org.tiercel.core.Trail;
import org.tiercel.core.cloud.CloudException;

/** Turns Keystone's passwords and tokens into callers, and keeps guessers from using Tiercel against Keystone. */
final class KeystoneLogins implements AutoCloseable {
    /** A role that is taken away still counts for this long. */
    static final Duration BELIEVE_FOR = Duration.ofMinutes(1);

    static final int MISSES_A_MINUTE = 10;

    private static final Logger LOG = LoggerFactory.getLogger(KeystoneLogins.class);
    private static final int REMEMBERED = 10_000;

    private interface Question<T> {
        Optional<T> ask() throws CloudException;
    }

    private final Access.Keystone rule;
    private final Directory directory;
    private final BlockingCalls calls;
    private final Lapsing<Optional<Caller>> verdicts;
    private final Lapsing<AtomicInteger> misses;

    KeystoneLogins(Vertx vertx, Access.Keystone rule, Directory directory, InstantSource clock) {
        this.rule = rule;
        this.directory = directory;
        calls = new BlockingCalls(vertx, "Keystone");
        verdicts = new Lapsing<>(REMEMBERED, clock);
        misses = new Lapsing<>(REMEMBERED, clock);
    }

    Future<Optional<String>> logIn(String address, String user, @Nullable String domain, String password) {
        return guess(address, () -> directory.logIn(user, domain, password));
    }

    /** For a token that a stranger shows. */
    Future<Optional<Caller>> check(String address, String token) {
        return verdicts.get(Access.sha256(token))
                .map(Future::succeededFuture)
                .orElseGet(() -> guess(address, () -> judge(token)));
    }

    /** The console is needed most when the cloud is down, so while Keystone cannot say, a session may still look. */
    Future<Optional<Caller>> recheck(Caller signedIn, String token) {
        return checkIssued(token).otherwise(failure -> {
            var viewer = Optional.of(new Caller(signedIn.user(), Role.VIEWER, Trail.Method.KEYSTONE));
            verdicts.put(Access.sha256(token), viewer, BELIEVE_FOR);
            return viewer;
        });
    }

    /** For a token that Keystone gave to a login here. Others' misses from the same address do not count. */
    Future<Optional<Caller>> checkIssued(String token) {
        return verdicts.get(Access.sha256(token))
                .map(Future::succeededFuture)
                .orElseGet(() -> calls.call(() -> answer(() -> judge(token))));
    }

    private Optional<Caller> judge(String token) throws CloudException {
        var person = directory.holderOf(token);
        var caller = person.flatMap(
                known -> rule.roleOf(known).map(role -> new Caller(known.name(), role, Trail.Method.KEYSTONE)));
        Duration life = person.map(Directory.Person::lifeLeft).orElse(BELIEVE_FOR);
        verdicts.put(Access.sha256(token), caller, Collections.min(List.of(life, BELIEVE_FOR)));
        return caller;
    }

    private <T> Future<Optional<T>> guess(String address, Question<T> question) {
        AtomicInteger count = misses.get(address).orElseGet(() -> {
            var fresh = new AtomicInteger();
            misses.put(address, fresh, Duration.ofMinutes(1));
            return fresh;
        });
        // Counted before it is asked, or many at once would all pass.
        if (count.get() >= MISSES_A_MINUTE) {
            return Future.failedFuture(new ApiError(429, "too many failed logins from this address. Wait a minute"));
        }
        count.incrementAndGet();
        return calls.call(() -> answer(question)).andThen(result -> {
            if (result.failed() || result.result().isPresent()) {
                count.decrementAndGet();
            }
        });
    }

    private static <T> Optional<T> answer(Question<T> question) {
        try {
            return question.ask();
        } catch (CloudException e) {
            LOG.warn("A login could not be checked: {}", e.getMessage());
            throw new ApiError(503, "Keystone cannot check logins now. Tiercel's own tokens still work");
        }
    }

    @Override
    public void close() {
        calls.close();
    }
}
