package org.tiercel.openstack;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Budget;
import org.tiercel.core.Directory;
import org.tiercel.core.Meters;
import org.tiercel.core.cloud.CloudException;

/** Asks Keystone with the user's own password or token, so it needs no right. No message quotes an answer's body. */
public final class KeystoneDirectory implements Directory {
    private final Transport transport;
    private final String tokensUrl;
    private final Scope scope;

    public KeystoneDirectory(CloudConfig config, Scope scope, Duration timeout, Budget budget) {
        this.transport = new Transport(config, timeout, budget, Meters.NONE, Time.SYSTEM);
        this.tokensUrl = config.identityUrl() + "/auth/tokens?nocatalog";
        this.scope = scope;
    }

    @Override
    public Optional<String> logIn(String user, @Nullable String domain, String password) throws CloudException {
        ObjectNode request = JsonNodeFactory.instance.objectNode();
        request.withObject("/auth/identity").putArray("methods").add("password");
        request.withObject("/auth/identity/password/user")
                .put("name", user)
                .put("password", password)
                .putObject("domain")
                .put("name", requireNonNullElse(domain, scope.userDomain()));
        request.withObject("/auth/scope/project")
                .put("name", scope.project())
                .putObject("domain")
                .put("name", scope.projectDomain());
        return ask(new Call(
                        Service.IDENTITY,
                        "POST",
                        URI.create(tokensUrl),
                        Map.of(),
                        request.toString(),
                        false,
                        Call.USUAL_LIMIT))
                .flatMap(reply -> reply.headers().firstValue("X-Subject-Token"));
    }

    @Override
    public Optional<Person> holderOf(String token) throws CloudException {
        if (!token.matches("[!-~]+")) {
            return Optional.empty();
        }
        return ask(Call.get(Service.IDENTITY, tokensUrl)
                        .with("X-Auth-Token", token)
                        .with("X-Subject-Token", token))
                .flatMap(this::person);
    }

    private Optional<Person> person(Reply reply) {
        JsonNode token = reply.json().path("token");
        // Access rules name the only calls that a credential may make, and none of them is Tiercel's.
        boolean confined = !token.at("/application_credential/access_rules").isEmpty();
        if (confined
                || !token.at("/project/name").asText().equalsIgnoreCase(scope.project())
                || !token.at("/project/domain/name").asText().equalsIgnoreCase(scope.projectDomain())) {
            return Optional.empty();
        }
        var roles = token.path("roles")
                .valueStream()
                .map(role -> role.path("name").asText().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        String name = token.at("/user/name").asText() + "@"
                + token.at("/user/domain/name").asText();
        return Skew.parse(token.path("expires_at").asText())
                .map(expiry ->
                        new Person(name, roles, Duration.between(reply.date().orElse(reply.arrivedAt()), expiry)));
    }

    private Optional<Reply> ask(Call call) throws CloudException {
        Reply reply = transport.exchange(call, transport.timeout());
        if (Set.of(400, 401, 403, 404).contains(reply.status())) {
            return Optional.empty();
        }
        if (!reply.ok()) {
            throw new CloudException(CloudException.Outcome.NOT_SENT, reply.toString());
        }
        return Optional.of(reply);
    }
}
