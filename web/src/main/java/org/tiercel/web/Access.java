package org.tiercel.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Directory;
import org.tiercel.core.Sha256;

/**
 * Who may call the API, and over what. With no token and no Keystone, everyone is an operator.
 *
 * @param allowPlain whether it may listen beyond loopback without TLS
 * @param publicUrl where people reach it, with no path
 */
public record Access(
        List<Token> tokens,
        @Nullable Keystone keystone,
        @Nullable Tls tls,
        boolean allowPlain,
        @Nullable URI publicUrl) {
    public static final Access OPEN = new Access(List.of(), null, null, false, null);

    /** @param sha256 of the secret, in lower-case hexadecimal */
    public record Token(String name, Role role, String sha256) {}

    /** The roles are Keystone's, in lower case. */
    public record Keystone(Directory.Scope scope, Set<String> operators, Set<String> viewers) {
        Optional<Role> roleOf(Directory.Person person) {
            if (!Collections.disjoint(operators, person.roles())) {
                return Optional.of(Role.OPERATOR);
            }
            return Collections.disjoint(viewers, person.roles()) ? Optional.empty() : Optional.of(Role.VIEWER);
        }
    }

    /** Both are PEM files. */
    public record Tls(Path cert, Path key) {}

    public boolean authenticates() {
        return !tokens.isEmpty() || keystone != null;
    }

    /** Why Tiercel may not listen there, as the rest of a sentence that begins with the address. */
    public Optional<String> objectionTo(InetAddress address) {
        if (address.isLoopbackAddress()) {
            return Optional.empty();
        }
        if (!authenticates()) {
            return Optional.of("is not a loopback address, and anyone who reached it could approve repairs."
                    + " Set http.tokens ('tiercel token NAME' makes one) or http.keystone.");
        }
        return tls != null || allowPlain
                ? Optional.empty()
                : Optional.of("is not a loopback address, and tokens would cross the network in the clear."
                        + " Set http.tls, or http.allow-plain if a proxy or the network protects them.");
    }

    public static String newSecret() {
        var bytes = new byte[32];
        new SecureRandom().nextBytes(bytes);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    public static String sha256(String secret) {
        return Sha256.of(secret.getBytes(UTF_8));
    }
}
