package org.tiercel.app.settings;

import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.bus.spy.Pem;
import org.tiercel.core.BadInput;
import org.tiercel.core.PemFile;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.reconciler.EnsembleSecurity;
import org.tiercel.reconciler.EnsembleSecurity.Scheme;

/** Reads {@code kafka} and {@code zookeeper}. */
record ExternalSettings(Path baseDir) {
    private static final int MOST_REPLICAS = 9;

    private record Certificates(Path file, Certificate first, String pem) {}

    static @Nullable String servers(Section kafka) {
        List<String> servers = kafka.values("bootstrap-servers", Addresses::kafka);
        return servers.isEmpty() ? null : String.join(",", servers);
    }

    Settings.External read(Section kafka, Section zookeeper) {
        onlyWith(kafka, "bootstrap-servers", "replicas", "tls", "sasl", "spies");
        onlyWith(zookeeper, "connect", "tls", "sasl", "digest");
        var own = new KafkaSecurity(kafkaTls(kafka, null), sasl(kafka));
        return new Settings.External(
                kafka.value("replicas", ExternalSettings::replicas).orElse(null),
                own,
                spies(kafka, own),
                new EnsembleSecurity(zookeeperTls(zookeeper), login(zookeeper)));
    }

    private static void onlyWith(Section store, String address, String... keys) {
        for (String key : keys) {
            if (store.has(key) && !store.has(address)) {
                store.problem(key, "is not for the embedded server. Set " + address + " beside it, or remove it.");
            }
        }
    }

    private static int replicas(String text) throws BadInput {
        if (!text.matches("[1-" + MOST_REPLICAS + "]")) {
            throw Values.wrong(text, "must be a whole number from 1 to " + MOST_REPLICAS + ".");
        }
        return Integer.parseInt(text);
    }

    /** Every host gets what this holds, so it must not hold Tiercel's own login. */
    private Settings.@Nullable Spies spies(Section kafka, KafkaSecurity own) {
        Section spies = kafka.section("spies");
        String servers = servers(spies);
        String authorities = own.tls() == null ? null : own.tls().authorities();
        var tls = kafkaTls(spies, authorities);
        var security = new KafkaSecurity(
                tls != null || own.tls() == null ? tls : new KafkaSecurity.Tls(authorities, null), sasl(spies));
        if (security.sasl() != null
                && own.sasl() != null
                && security.sasl().username().equals(own.sasl().username())) {
            spies.problem("sasl", "has Tiercel's own user, with which any host could invent events. Give it another.");
        }
        if (security.identity() != null
                && own.identity() != null
                && security.identity().key().equals(own.identity().key())) {
            spies.problem("tls", "has Tiercel's own key, with which any host could invent events. Give it another.");
        }
        if (kafka.has("spies") && own.logsIn() && spies.isEmpty()) {
            kafka.problem("spies", "is empty. Give it sasl, or tls with a cert, or remove it.");
        }
        return own.logsIn() && !kafka.has("spies") ? null : new Settings.Spies(servers, security);
    }

    private KafkaSecurity.@Nullable Tls kafkaTls(Section parent, @Nullable String usualAuthorities) {
        Section tls = parent.section("tls");
        var authorities = tls.value("ca-file", this::certificates);
        var chain = tls.value("cert", this::certificates);
        var identity = key(tls, chain).flatMap(key -> chain.map(own -> new KafkaSecurity.Identity(own.pem(), key)));
        return parent.has("tls")
                ? new KafkaSecurity.Tls(
                        authorities.map(Certificates::pem).orElse(usualAuthorities), identity.orElse(null))
                : null;
    }

    private EnsembleSecurity.@Nullable Tls zookeeperTls(Section zookeeper) {
        Section tls = zookeeper.section("tls");
        var authorities = tls.value("ca-file", this::certificates).map(Certificates::file);
        if (zookeeper.has("tls") && zookeeper.has("sasl")) {
            tls.require("ca-file", "Without it, ZooKeeper's client may not check the server's name under SASL.");
        }
        var chain = tls.value("cert", this::certificates);
        var identity = chain.map(Certificates::file);
        if (identity.isPresent()
                && tls.has("key")
                && !tls.value("key", text -> Values.path(text, baseDir)).equals(identity)) {
            tls.problem(
                    "key",
                    "must be in the file of cert, since ZooKeeper's client reads only one. Append it to that file,"
                            + " and remove this line.");
        } else {
            var unused = key(tls, chain);
        }
        return zookeeper.has("tls") ? new EnsembleSecurity.Tls(authorities.orElse(null), identity.orElse(null)) : null;
    }

    private Certificates certificates(String text) throws BadInput {
        Path file = Values.readableFile(text, baseDir);
        try {
            var certificates = PemFile.read("file", file).certificates();
            var pem = new StringBuilder();
            for (Certificate certificate : certificates) {
                pem.append(Pem.certificate(certificate.getEncoded()));
            }
            return new Certificates(file, certificates.get(0), pem.toString());
        } catch (IOException | CertificateEncodingException e) {
            throw new BadInput("cannot be used. " + e.getMessage() + ".");
        }
    }

    /** As PEM text, from its own file or else from the certificate's. */
    private Optional<String> key(Section tls, Optional<Certificates> chain) {
        Optional<Path> file = tls.value("key", text -> Values.readableFile(text, baseDir));
        if (tls.has("key")) {
            tls.require("cert", "Name a PEM file with the key's certificate, then its chain.");
        }
        if (chain.isEmpty() || (tls.has("key") && file.isEmpty())) {
            return Optional.empty();
        }
        try {
            var key = PemFile.read("file", file.orElse(chain.get().file()))
                    .keyOf(chain.get().first());
            return Optional.of(Pem.privateKey(key.getEncoded()));
        } catch (IOException e) {
            tls.problem(tls.has("key") ? "key" : "cert", "cannot be used. " + e.getMessage() + ".");
            return Optional.empty();
        }
    }

    private KafkaSecurity.@Nullable Sasl sasl(Section parent) {
        Section sasl = parent.section("sasl");
        if (parent.has("sasl")) {
            sasl.require("mechanism", "Give plain, scram-sha-256 or scram-sha-512.");
        }
        var mechanism = sasl.value("mechanism", text -> Values.constant(text, KafkaSecurity.Mechanism.class));
        var username = sasl.value("username", text -> name(text, "[!-~]", "ASCII characters, with no space"));
        var password = password(sasl, parent.has("sasl"));
        return mechanism.isPresent() && username.isPresent() && password.isPresent()
                ? new KafkaSecurity.Sasl(mechanism.get(), username.get(), password.get())
                : null;
    }

    private EnsembleSecurity.@Nullable Login login(Section zookeeper) {
        if (zookeeper.has("sasl") && zookeeper.has("digest")) {
            zookeeper.problem("digest", "cannot stand beside sasl. Keep one of them.");
        }
        EnsembleSecurity.Login login = null;
        for (Scheme scheme : Scheme.values()) {
            Section section = zookeeper.section(Words.of(scheme));
            var username = section.value(
                    "username", text -> name(text, "[\\w.-]", "letters, digits, dots, dashes and underscores"));
            var password = password(section, zookeeper.has(Words.of(scheme)));
            if (username.isPresent() && password.isPresent()) {
                login = new EnsembleSecurity.Login(scheme, username.get(), password.get());
            }
        }
        return login;
    }

    private static String name(String text, String character, String inWords) throws BadInput {
        if (!text.matches(character + "{1,200}")) {
            throw new BadInput("must be up to 200 " + inWords + ".");
        }
        return text;
    }

    private Optional<String> password(Section login, boolean given) {
        if (given) {
            login.require("username", "Name the user that logs in.");
            if (login.has("password") == login.has("password-file")) {
                login.problem("password", "or password-file must be given, and not both.");
            }
        }
        var inFile = login.value("password-file", text -> oneLine(TextFile.read(Values.readableFile(text, baseDir))));
        return login.value("password", ExternalSettings::oneLine).or(() -> inFile);
    }

    private static String oneLine(String text) throws BadInput {
        String password = text.strip();
        if (!password.matches("\\P{Cc}{1,1000}")) {
            throw new BadInput("must hold a password of 1 to 1,000 characters, on one line.");
        }
        return password;
    }
}
