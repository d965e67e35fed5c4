package org.tiercel.openstack;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** What Keystone is shown to get a token. */
final class Credentials {
    private final String request;
    private final String secret;
    private final String who;

    private Credentials(ObjectNode request, String secret, String who) {
        this.request = request.toString();
        this.secret = secret;
        this.who = Words.printable(who);
    }

    static Credentials from(Options options) throws BadInput {
        boolean hasSecret = options.get("application_credential_secret") != null;
        String type = options.first("auth_type").orElse(hasSecret ? "v3applicationcredential" : "password");
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "password", "v3password" -> password(options);
            case "v3applicationcredential", "applicationcredential", "application_credential" -> application(options);
            default ->
                throw new BadInput("%s is %s, which Tiercel does not support. Use password or v3applicationcredential."
                        .formatted(options.place("auth_type"), Words.printable(Words.shorten(type, 40))));
        };
    }

    /** The body of {@code POST /v3/auth/tokens}. */
    String request() {
        return request;
    }

    String secret() {
        return secret;
    }

    @Override
    public String toString() {
        return who;
    }

    private static Credentials password(Options options) throws BadInput {
        ObjectNode request = JsonNodeFactory.instance.objectNode();
        ObjectNode user = method(request, "password").putObject("user");
        String who = "user " + user(user, options);
        String password = required(options, "password");
        user.put("password", password);
        String projectId = options.get("project_id");
        String projectName = options.get("project_name");
        if (projectId != null) {
            request.withObject("/auth/scope/project").put("id", projectId);
        } else if (projectName != null) {
            domain(request.withObject("/auth/scope/project").put("name", projectName), "project", options);
        } else if (options.first("system_scope", "domain_id", "domain_name").isPresent()) {
            throw new BadInput("Nova's servers need a token for a project, not a domain or the system."
                    + " Set project_name or project_id.");
        }
        return new Credentials(
                request,
                password,
                who
                        + options.first("project_id", "project_name")
                                .map(" in project "::concat)
                                .orElse(""));
    }

    /** An application credential carries its own scope, and Keystone refuses another. */
    private static Credentials application(Options options) throws BadInput {
        ObjectNode request = JsonNodeFactory.instance.objectNode();
        ObjectNode credential = method(request, "application_credential");
        String label = options.get("application_credential_name");
        if (label == null || options.get("application_credential_id") != null) {
            label = required(options, "application_credential_id");
            credential.put("id", label);
        } else {
            user(credential.put("name", label).putObject("user"), options);
        }
        String secret = required(options, "application_credential_secret");
        credential.put("secret", secret);
        return new Credentials(request, secret, "application credential " + label);
    }

    private static ObjectNode method(ObjectNode request, String method) {
        ObjectNode identity = request.withObject("/auth/identity");
        identity.putArray("methods").add(method);
        return identity.putObject(method);
    }

    private static String user(ObjectNode user, Options options) throws BadInput {
        String id = options.get("user_id");
        if (id != null) {
            user.put("id", id);
            return id;
        }
        String name = required(options, "username");
        domain(user.put("name", name), "user", options);
        return name;
    }

    private static void domain(ObjectNode owner, String kind, Options options) {
        for (String prefix : List.of(kind + "_domain_", "domain_", "default_domain_")) {
            for (String field : List.of("id", "name")) {
                String value = options.get(prefix + field);
                if (value != null) {
                    owner.putObject("domain").put(field, value);
                    return;
                }
            }
        }
        owner.putObject("domain").put("id", options.first("default_domain").orElse("default"));
    }

    static String required(Options options, String key) throws BadInput {
        return options.first(key)
                .orElseThrow(() ->
                        new BadInput("%s is missing. Set it under auth in clouds.yaml or secure.yaml, or as OS_%s."
                                .formatted(key, key.toUpperCase(Locale.ROOT))));
    }
}
