package org.tiercel.app.settings;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Directory;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.web.Access;
import org.tiercel.web.Role;

/** Reads {@code http}. */
record HttpSettings(InetSocketAddress listen, Access access) {
    static HttpSettings read(Section http, Path baseDir) throws BadInput {
        var listen = http.value("listen", Addresses::listen).orElse(Addresses.listen("127.0.0.1:9474"));
        List<Section> tokens = http.sections("tokens");
        var access = new Access(
                tokens(tokens, baseDir),
                keystone(http),
                tls(http, baseDir),
                http.value("allow-plain", Values::flag).orElse(false),
                http.value("public-url", Addresses::origin).orElse(null));
        if (http.has("tokens") && !access.authenticates() && tokens.isEmpty()) {
            http.problem("tokens", "has no value, which would let everyone in. Add a token, or remove the key.");
        }
        access.objectionTo(listen.getAddress()).ifPresent(objection -> http.problem("listen", objection));
        return new HttpSettings(listen, access);
    }

    private static List<Access.Token> tokens(List<Section> sections, Path baseDir) {
        var tokens = new ArrayList<Access.Token>();
        for (Section token : sections) {
            token.require("name", "The audit trail shows it.");
            token.require("role", "Give viewer or operator.");
            var name = token.value("name", HttpSettings::tokenName);
            var role = token.value("role", text -> Values.constant(text, Role.class));
            var digest = token.value("sha256", HttpSettings::digest);
            var inFile = token.value(
                    "token-file", text -> Access.sha256(TokenFile.read(Values.readableFile(text, baseDir))));
            if (token.has("sha256") == token.has("token-file")) {
                token.problem(
                        "sha256", "or token-file must be given, and not both. 'tiercel token NAME' makes an entry.");
            }
            var secret = digest.or(() -> inFile);
            if (name.isPresent() && role.isPresent() && secret.isPresent()) {
                if (tokens.stream().anyMatch(earlier -> earlier.sha256().equals(secret.get()))) {
                    token.problem("name", "has the same token as an earlier entry. Give each its own.");
                }
                tokens.add(new Access.Token(name.get(), role.get(), secret.get()));
            }
        }
        return List.copyOf(tokens);
    }

    static String tokenName(String text) throws BadInput {
        if (!text.matches("\\p{Alnum}[\\w.@-]{0,63}")) {
            throw new BadInput(
                    "must be up to 64 letters, digits, dots, dashes, underscores and @, from a letter or digit.");
        }
        return text;
    }

    private static String digest(String text) throws BadInput {
        String digest = text.toLowerCase(Locale.ROOT);
        if (!digest.matches("[0-9a-f]{64}")) {
            throw new BadInput("must be 64 hexadecimal digits: the token's digest, not the token.");
        }
        if (digest.equals(Access.sha256(""))) {
            throw new BadInput("is the digest of an empty token.");
        }
        return digest;
    }

    private static Access.@Nullable Keystone keystone(Section http) {
        Section keystone = http.section("keystone");
        if (http.has("keystone")) {
            keystone.require("project", "Name the project in which a user's roles count.");
        }
        String projectDomain = keystone.value("project-domain", text -> text).orElse("Default");
        String userDomain = keystone.value("user-domain", text -> text).orElse("Default");
        var operators = roles(keystone, "operator-roles", "admin");
        var viewers = roles(keystone, "viewer-roles", "reader");
        return keystone.value("project", text -> text)
                .map(project -> new Access.Keystone(
                        new Directory.Scope(project, projectDomain, userDomain), operators, viewers))
                .orElse(null);
    }

    private static Set<String> roles(Section keystone, String key, String usual) {
        List<String> named = keystone.values(key, text -> text.toLowerCase(Locale.ROOT));
        return named.isEmpty() ? Set.of(usual) : Set.copyOf(named);
    }

    static Access.@Nullable Tls tls(Section server, Path baseDir) {
        Section tls = server.section("tls");
        if (server.has("tls")) {
            tls.require("cert", "Name a PEM file with the certificate, then its chain.");
            tls.require("key", "Name a PEM file with the unencrypted key.");
        }
        var cert = tls.value("cert", text -> pem(text, "CERTIFICATE", baseDir));
        var key = tls.value("key", text -> pem(text, "PRIVATE KEY", baseDir));
        return cert.isPresent() && key.isPresent() ? new Access.Tls(cert.get(), key.get()) : null;
    }

    private static Path pem(String text, String label, Path baseDir) throws BadInput {
        Path file = Values.readableFile(text, baseDir);
        String pem = TextFile.read(file);
        if (!pem.contains(label + "-----") || (label.endsWith("KEY") && pem.matches("(?s).*(BEGIN |,)ENCRYPTED.*"))) {
            throw new BadInput("names a file with no unencrypted " + label.toLowerCase(Locale.ROOT) + " in PEM.");
        }
        return file;
    }
}
