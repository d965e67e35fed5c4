package org.tiercel.web;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Directory;
import org.tiercel.core.Trail;
import org.tiercel.core.Words;

/** Knows callers by a token, a Keystone token or a session's cookie, and opens and ends sessions. */
final class Gate implements AutoCloseable {
    static final Duration SESSION_LIFE = Duration.ofHours(12);

    static final int MOST_SESSIONS_EACH = 50;

    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);
    private static final int MOST_SESSIONS = 10_000;
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    /** @param keystoneToken is checked again as the session goes on */
    private record Session(Caller caller, @Nullable String keystoneToken) {}

    private record Standing(@Nullable String user, @Nullable Role role, List<Trail.Method> methods) {}

    private final Access access;
    private final @Nullable KeystoneLogins keystone;
    private final Lapsing<Session> sessions;

    Gate(Vertx vertx, Access access, @Nullable Directory directory, InstantSource clock) {
        this.access = access;
        var rule = access.keystone();
        keystone = rule == null ? null : new KeystoneLogins(vertx, rule, requireNonNull(directory), clock);
        sessions = new Lapsing<>(MOST_SESSIONS, clock);
    }

    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/session", request -> identify(request.http()).map(this::standing))
                        .open(),
                Route.post("/api/v1/session", this::signIn).open(),
                Route.delete("/api/v1/session", this::signOut).open());
    }

    /** Fails unless the caller has the role. */
    Future<Caller> admit(HttpServerRequest request, Role needed) {
        return identify(request).map(known -> {
            if (known.isEmpty()) {
                request.response().putHeader("WWW-Authenticate", "Bearer realm=\"tiercel\"");
                boolean tried = request.headers().contains("Authorization")
                        || request.headers().contains("X-Auth-Token");
                throw new ApiError(401, tried ? "the token is not accepted" : "this Tiercel needs a token or a login");
            }
            Caller caller = known.get();
            if (!caller.role().includes(needed)) {
                LOG.info(Words.printable("%s, a viewer, was refused %s %s"
                        .formatted(caller.user(), request.method(), Words.shorten(request.path(), 100))));
                throw new ApiError(403, caller.user() + " is a viewer, and only an operator may do that");
            }
            return caller;
        });
    }

    /** Asks nobody, so that a probe of readiness never waits for Keystone. */
    boolean knowsAtOnce(HttpServerRequest request) {
        return !access.authenticates() || bearer(request).isPresent();
    }

    private Future<Optional<Caller>> identify(HttpServerRequest request) {
        if (!access.authenticates()) {
            return succeededFuture(Optional.of(Caller.LOCAL));
        }
        // A proxy may add an Authorization of its own, so one that is not Tiercel's hides no other login.
        var byToken = bearer(request);
        if (byToken.isPresent()) {
            return succeededFuture(byToken);
        }
        String token = request.getHeader("X-Auth-Token");
        if (token != null && keystone != null) {
            return keystone.check(Request.address(request), token);
        }
        var key = sessionKey(request);
        var session = key.flatMap(sessions::get);
        String held = session.map(Session::keystoneToken).orElse(null);
        if (held == null) {
            return succeededFuture(session.map(Session::caller));
        }
        return requireNonNull(keystone)
                .recheck(session.orElseThrow().caller(), held)
                .onSuccess(caller -> {
                    if (caller.isEmpty()) {
                        sessions.remove(key.orElseThrow());
                    }
                });
    }

    private Optional<Caller> bearer(HttpServerRequest request) {
        var header = BEARER.matcher(requireNonNullElse(request.getHeader("Authorization"), ""));
        return header.matches() ? holderOf(header.group(1)) : Optional.empty();
    }

    /** Compares digests, so the time that it takes tells nothing of a secret. */
    private Optional<Caller> holderOf(String secret) {
        String digest = Access.sha256(secret);
        return access.tokens().stream()
                .filter(token -> token.sha256().equals(digest))
                .findAny()
                .map(token -> new Caller(token.name(), token.role(), Trail.Method.TOKEN));
    }

    private Future<Reply> signIn(Request request) {
        if (!access.authenticates()) {
            return succeededFuture(standing(Optional.of(Caller.LOCAL)));
        }
        var body = JsonBody.read(
                request.body(), "a login", List.of("token", "user", "domain", "password"), "{\"token\": \"…\"}");
        return prove(body, request.address()).map(proven -> {
            if (proven.isEmpty()) {
                LOG.info("A sign-in from {} was refused", request.address());
                throw new ApiError(
                        401,
                        body.text("token").isPresent()
                                ? "the token is not accepted"
                                : "the name or password is wrong, or the user has no role that Tiercel accepts");
            }
            Caller caller = proven.get().caller();
            LOG.info(
                    "{} signed in from {} as {}",
                    Words.printable(caller.user()),
                    request.address(),
                    Words.of(caller.role()));
            String secret = Access.newSecret();
            sessions.keepNewest(
                    MOST_SESSIONS_EACH - 1, other -> other.caller().user().equals(caller.user()));
            sessions.put(Access.sha256(secret), proven.get(), SESSION_LIFE);
            setCookie(request.http(), secret, SESSION_LIFE);
            return standing(Optional.of(caller));
        });
    }

    private Future<Optional<Session>> prove(JsonBody body, String address) {
        var token = body.text("token");
        if (token.isPresent()) {
            return succeededFuture(holderOf(token.get()).map(caller -> new Session(caller, null)));
        }
        var logins = keystone;
        var user = body.text("user");
        var password = body.verbatim("password");
        if (logins == null || user.isEmpty() || password.isEmpty()) {
            throw new ApiError(400, logins == null ? "give a token" : "give a token, or a user and a password");
        }
        String domain = body.text("domain").filter(name -> !name.isEmpty()).orElse(null);
        return logins.logIn(address, user.get(), domain, password.get())
                .compose(issued -> issued.isEmpty()
                        ? succeededFuture(Optional.empty())
                        : logins.checkIssued(issued.get())
                                .map(caller -> caller.map(known -> new Session(known, issued.get()))));
    }

    private Future<Reply> signOut(Request request) {
        sessionKey(request.http()).ifPresent(sessions::remove);
        setCookie(request.http(), "", Duration.ZERO);
        return succeededFuture(standing(access.authenticates() ? Optional.empty() : Optional.of(Caller.LOCAL)));
    }

    private Reply standing(Optional<Caller> caller) {
        var methods = new ArrayList<Trail.Method>();
        if (keystone != null) {
            methods.add(Trail.Method.KEYSTONE);
        }
        if (!access.tokens().isEmpty()) {
            methods.add(Trail.Method.TOKEN);
        }
        return Reply.json(new Standing(
                caller.map(Caller::user).orElse(null), caller.map(Caller::role).orElse(null), methods));
    }

    private static void setCookie(HttpServerRequest request, String value, Duration life) {
        // Behind a proxy that ends TLS, only the page's origin shows it.
        boolean secure =
                request.isSSL() || String.valueOf(request.getHeader("Origin")).startsWith("https:");
        request.response()
                .addCookie(Cookie.cookie(cookieName(request), value)
                        .setPath("/")
                        .setMaxAge(life.toSeconds())
                        .setHttpOnly(true)
                        .setSameSite(CookieSameSite.STRICT)
                        .setSecure(secure));
    }

    private static Optional<String> sessionKey(HttpServerRequest request) {
        return Optional.ofNullable(request.getCookie(cookieName(request)))
                .map(cookie -> Access.sha256(cookie.getValue()));
    }

    /** A browser shares cookies between a host's ports, and two clouds' Tiercels may share a host. */
    private static String cookieName(HttpServerRequest request) {
        var asked = request.authority();
        return asked == null || asked.port() < 0 ? "tiercel" : "tiercel-" + asked.port();
    }

    @Override
    public void close() {
        if (keystone != null) {
            keystone.close();
        }
    }
}
