package org.tiercel.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Directory;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.spy.LocalDoor;

class AccessTest extends ServedApi {
    private static final String OPERATOR = "Authorization: Bearer an-operators-token";
    private static final String VIEWER = "Authorization: bearer a-viewers-token";

    private final Map<String, Set<String>> roles = new ConcurrentHashMap<>(
            Map.of("boss", Set.of("admin", "reader"), "guest", Set.of("reader"), "other", Set.of("member")));
    private final AtomicInteger asked = new AtomicInteger();
    private volatile boolean keystoneIsDown;

    private final Directory keystone = new Directory() {
        @Override
        public Optional<String> logIn(String user, String domain, String password) throws CloudException {
            ask();
            return Optional.of(user).filter(name -> password.equals(" pass word "));
        }

        @Override
        public Optional<Directory.Person> holderOf(String token) throws CloudException {
            ask();
            return Optional.ofNullable(roles.get(token))
                    .map(held -> new Directory.Person(token + "@Default", held, Duration.ofHours(1)));
        }

        private void ask() throws CloudException {
            asked.incrementAndGet();
            if (keystoneIsDown) {
                throw new CloudException(CloudException.Outcome.NOT_SENT, "it is down");
            }
        }
    };

    @BeforeEach
    void lock() throws IOException {
        restart(
                new Access(
                        List.of(
                                new Access.Token("ops", Role.OPERATOR, Access.sha256("an-operators-token")),
                                new Access.Token("wall", Role.VIEWER, Access.sha256("a-viewers-token"))),
                        new Access.Keystone(
                                new Directory.Scope("ops", "Default", "Default"), Set.of("admin"), Set.of("reader")),
                        null,
                        false,
                        URI.create("https://tiercel.example")),
                keystone);
    }

    private int status(String method, String target, String... headers) throws IOException {
        return send(
                        method,
                        target,
                        Stream.concat(Stream.of("Host: tiercel.internal"), Stream.of(headers))
                                .toArray(String[]::new))
                .status();
    }

    private Answer logIn(String user, String password) throws IOException {
        return post("/api/v1/session", "{\"user\": \"%s\", \"password\": \"%s\"}".formatted(user, password));
    }

    private static String cookie(Answer answer) {
        var cookie = Pattern.compile("(?i)set-cookie: ([^;]+)").matcher(answer.headers());
        assertThat(cookie.find()).as(answer.body()).isTrue();
        return "Cookie: " + cookie.group(1);
    }

    @Test
    void everyRouteButAFewNeedsALoginAndEveryChangeAnOperator() throws IOException {
        var open = new TreeSet<String>();
        for (Route route : server.routes()) {
            String method = route.method().name();
            String target = route.path().replace("{id}", "x");
            if (status(method, target) != 401) {
                open.add(route.path());
            } else {
                assertThat(status(method, target, "Authorization: Bearer wrong"))
                        .as(target)
                        .isEqualTo(401);
                assertThat(status(method, target, VIEWER) == 403).as(target).isEqualTo(!method.equals("GET"));
                assertThat(status(method, target, OPERATOR)).as(target).isNotIn(401, 403);
            }
        }
        assertThat(open)
                .containsExactly(
                        "/",
                        "/-/healthy",
                        "/-/leader",
                        "/-/ready",
                        "/api/v1/session",
                        "/api/v1/spy-door",
                        "/console/{id}");
        assertThat(service.entries())
                .isNotEmpty()
                .allMatch(entry -> entry.user().equals("ops"));
    }

    @Test
    void theOpenRoutesTellAStrangerNothing() throws IOException {
        service.waitingFor = List.of("the broker mq-1");
        service.door = Optional.of(new LocalDoor("127.0.0.1:9092", "tiercel", "/data/trust"));

        assertThat(get("/-/ready").body()).contains("not ready").doesNotContain("mq-1");
        assertThat(send("GET", "/-/ready", "Host: localhost", VIEWER).body()).contains("mq-1");
        assertThat(status("GET", "/api/v1/spy-door")).isEqualTo(403);
        assertThat(get("/api/v1/spy-door").status()).isEqualTo(200);
    }

    @Test
    void aSessionLastsUntilSignOutOrForTwelveHours() throws IOException {
        Answer first = post("/api/v1/session", "{\"token\": \"an-operators-token\"}");
        Answer second = post("/api/v1/session", "{\"token\": \"a-viewers-token\"}", "Origin: https://tiercel.example");
        assertThat(first.headers())
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Strict")
                .doesNotContain("Secure", "an-operators");
        assertThat(second.headers()).contains("Secure");

        assertThat(status("POST", "/api/v1/pause", cookie(first), "Origin: https://other.example"))
                .isEqualTo(403);
        assertThat(status("POST", "/api/v1/pause", cookie(second))).isEqualTo(403);
        assertThat(service.control.paused()).isFalse();
        assertThat(status("POST", "/api/v1/pause", cookie(first), "Origin: https://tiercel.example"))
                .isEqualTo(200);

        status("DELETE", "/api/v1/session", cookie(first));
        assertThat(status("GET", "/api/v1/status", cookie(first))).isEqualTo(401);
        assertThat(status("GET", "/api/v1/status", cookie(second))).isEqualTo(200);
        now = now.plus(Gate.SESSION_LIFE);
        assertThat(status("GET", "/api/v1/status", cookie(second))).isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource({"boss, 200, 200", "guest, 200, 403", "other, 401, 401", "nobody, 401, 401"})
    void keystonesRolesDecide(String user, int reading, int steering) throws IOException {
        assertThat(logIn(user, " pass word ").status()).isEqualTo(reading);
        assertThat(status("GET", "/api/v1/findings", "X-Auth-Token: " + user)).isEqualTo(reading);
        assertThat(status("POST", "/api/v1/pause", "X-Auth-Token: " + user)).isEqualTo(steering);
    }

    @Test
    void aRoleThatIsTakenAwayEndsWithinAMinute() throws IOException {
        String cookie = cookie(logIn("boss", " pass word "));
        assertThat(status("POST", "/api/v1/pause", cookie)).isEqualTo(200);
        assertThat(asked).hasValue(2);

        roles.put("boss", Set.of("reader"));
        now = now.plus(KeystoneLogins.BELIEVE_FOR);

        assertThat(status("POST", "/api/v1/resume", cookie)).isEqualTo(403);
    }

    @Test
    void guessesStopReachingKeystoneAndLockOutNobodyWhoIsIn() throws IOException {
        String cookie = cookie(logIn("boss", " pass word "));
        now = now.plus(KeystoneLogins.BELIEVE_FOR);
        asked.set(0);
        for (int guess = 0; guess < KeystoneLogins.MISSES_A_MINUTE; guess++) {
            assertThat(logIn("boss", "guess").status()).isEqualTo(401);
        }

        assertThat(logIn("boss", " pass word ").status()).isEqualTo(429);
        assertThat(status("GET", "/api/v1/status", "X-Auth-Token: guess")).isEqualTo(429);
        assertThat(asked).hasValue(KeystoneLogins.MISSES_A_MINUTE);
        assertThat(status("GET", "/api/v1/status", cookie)).isEqualTo(200);
        assertThat(status("GET", "/api/v1/status", VIEWER)).isEqualTo(200);
        now = now.plusSeconds(60);
        assertThat(logIn("boss", " pass word ").status()).isEqualTo(200);
    }

    @Test
    void whileKeystoneIsDownItsUsersCanStillLookButNotSteer() throws IOException {
        String cookie = cookie(logIn("boss", " pass word "));
        keystoneIsDown = true;
        now = now.plus(KeystoneLogins.BELIEVE_FOR);

        assertThat(logIn("boss", " pass word ").error()).contains("Keystone cannot check");
        assertThat(status("GET", "/api/v1/findings", cookie)).isEqualTo(200);
        assertThat(status("POST", "/api/v1/pause", cookie)).isEqualTo(403);
        assertThat(status("POST", "/api/v1/pause", OPERATOR)).isEqualTo(200);

        keystoneIsDown = false;
        now = now.plus(KeystoneLogins.BELIEVE_FOR);
        assertThat(status("POST", "/api/v1/resume", cookie)).isEqualTo(200);
    }

    @Test
    void signingInAgainAndAgainEndsOnlyOnesOwnSessions() throws IOException {
        String operator = cookie(post("/api/v1/session", "{\"token\": \"an-operators-token\"}"));
        String viewer = cookie(post("/api/v1/session", "{\"token\": \"a-viewers-token\"}"));
        for (int again = 0; again < Gate.MOST_SESSIONS_EACH; again++) {
            post("/api/v1/session", "{\"token\": \"a-viewers-token\"}");
        }

        assertThat(status("GET", "/api/v1/status", viewer)).isEqualTo(401);
        assertThat(status("GET", "/api/v1/status", operator)).isEqualTo(200);
    }

    @Test
    void takesInATemplateOnlyFromAnOperator() throws IOException {
        String target = "/api/v1/stacks/shop/plan";
        String body = "{\"template\": \"" + "x".repeat(100_000) + "\"}";
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream()
                    .write("POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 4000000\r\n\r\n{"
                            .formatted(target)
                            .getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .as("the answer before the body has come")
                    .isEqualTo("HTTP/1.1 401");
        }
        assertThat(post(target, body, OPERATOR).status()).isEqualTo(200);
        assertThat(post(target, "x".repeat(16 << 20), OPERATOR).status()).isEqualTo(413);
        assertThat(post(target, body, "X-Auth-Token: boss").status()).isEqualTo(200);
    }
}
