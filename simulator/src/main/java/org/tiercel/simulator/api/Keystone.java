package org.tiercel.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.base.Times;
import org.tiercel.simulator.nova.User;

/** Identity v3: password logins for {@code admin} and {@code demo}, each scoped to the project of that name. */
public final class Keystone {
    private static final Duration TOKEN_LIFE = Duration.ofHours(1);

    private static final String PROJECTS = "/v3/projects/";

    private record Token(User user, Instant expiresAt) {}

    private final String base;
    private final Dice dice;
    private final String password;
    private final User admin;
    private final User demo;
    private final Map<String, User> members = new LinkedHashMap<>();
    private final Map<String, Token> tokens = new HashMap<>();

    Keystone(String base, Dice dice) {
        this.base = base;
        this.dice = dice;
        password = dice.text(16);
        admin = new User("admin", dice.hex(), dice.hex(), true);
        demo = new User("demo", dice.hex(), dice.hex(), false);
        for (String name : List.of("web-shop", "payments", "analytics", "build-farm")) {
            members.put(name, new User(name, dice.hex(), dice.hex(), false));
        }
    }

    public User admin() {
        return admin;
    }

    public User demo() {
        return demo;
    }

    /** One for each further project, by its name. They own servers, and never log in. */
    public Map<String, User> members() {
        return Collections.unmodifiableMap(members);
    }

    public Optional<User> ofProject(String projectId) {
        return Stream.concat(Stream.of(admin, demo), members.values().stream())
                .filter(user -> user.projectId().equals(projectId))
                .findFirst();
    }

    /** The OS_* variables with which the user logs in. */
    public Map<String, String> environment(User user) {
        return Map.of(
                "OS_AUTH_URL",
                base + "/identity/v3",
                "OS_USERNAME",
                user.name(),
                "OS_PASSWORD",
                password,
                "OS_PROJECT_NAME",
                user.name(),
                "OS_USER_DOMAIN_NAME",
                "Default",
                "OS_PROJECT_DOMAIN_NAME",
                "Default",
                "OS_REGION_NAME",
                "RegionOne");
    }

    Optional<User> holderOf(@Nullable String token) {
        return Optional.ofNullable(tokens.get(token))
                .filter(found -> found.expiresAt().isAfter(Instant.now()))
                .map(Token::user);
    }

    Answer answer(Question question, @Nullable String token) {
        if (question.method().equals("GET") && question.path().startsWith(PROJECTS)) {
            String id = question.path().substring(PROJECTS.length());
            return holderOf(token).map(caller -> project(caller, id)).orElseGet(Keystone::unauthorized);
        }
        JsonNode version =
                Templates.fill("api/identity-version", Templates.object().put("base", base));
        return switch (question.method() + " " + question.path()) {
            case "GET " ->
                Answer.of(
                        300,
                        "versions",
                        Templates.object()
                                .set("values", Templates.object().arrayNode().add(version)));
            case "GET /v3" -> Answer.of(200, "version", version);
            case "POST /v3/auth/tokens" -> logIn(question.body().path("auth"));
            default -> error(404, "Not Found", "The resource could not be found.");
        };
    }

    static Answer unauthorized() {
        return error(401, "Unauthorized", "The request you have made requires authentication.");
    }

    private Answer project(User caller, String id) {
        if (!caller.admin() && !caller.projectId().equals(id)) {
            return error(
                    403, "Forbidden", "You are not authorized to perform the requested action: identity:get_project.");
        }
        return ofProject(id)
                .map(owner -> Answer.of(
                        200,
                        "project",
                        Templates.object()
                                .put("id", id)
                                .put("name", owner.name())
                                .put("domain_id", "default")
                                .put("enabled", true)))
                .orElseGet(() -> error(404, "Not Found", "Could not find project: " + id + "."));
    }

    private Answer logIn(JsonNode auth) {
        JsonNode login = auth.at("/identity/password/user");
        JsonNode project = auth.at("/scope/project");
        return Stream.of(admin, demo)
                .filter(user -> login.path("password").asText().equals(password)
                        && names(login, user.name(), user.id())
                        && names(project, user.name(), user.projectId()))
                .findFirst()
                .map(this::issue)
                .orElseGet(Keystone::unauthorized);
    }

    private static boolean names(JsonNode reference, String name, String id) {
        return reference.path("name").asText().equals(name)
                || reference.path("id").asText().equals(id);
    }

    private Answer issue(User user) {
        Instant now = Instant.now();
        String id = dice.token();
        tokens.values().removeIf(token -> token.expiresAt().isBefore(now));
        tokens.put(id, new Token(user, now.plus(TOKEN_LIFE)));
        ObjectNode token = Templates.fill(
                "api/token",
                Templates.object()
                        .put("name", user.name())
                        .put("user_id", user.id())
                        .put("project_id", user.projectId())
                        .put("audit_id", dice.text(22))
                        .put("issued_at", Times.TOKEN.of(now))
                        .put("expires_at", Times.TOKEN.of(now.plus(TOKEN_LIFE))));
        user.roles()
                .forEach(role -> token.withArrayProperty("roles")
                        .addObject()
                        .put("id", role)
                        .put("name", role));
        token.withArrayProperty("catalog")
                .add(entry("identity", "keystone", "/identity/v3"))
                .add(entry("compute", "nova", "/compute/v2.1"))
                .add(entry("placement", "placement", "/placement"));
        return new Answer(201, Templates.object().set("token", token), Map.of("X-Subject-Token", id));
    }

    private JsonNode entry(String type, String name, String path) {
        return Templates.fill(
                "api/catalog-entry",
                Templates.object().put("type", type).put("name", name).put("url", base + path));
    }

    private static Answer error(int status, String title, String message) {
        return Answer.of(
                status,
                "error",
                Templates.object().put("code", status).put("title", title).put("message", message));
    }
}
