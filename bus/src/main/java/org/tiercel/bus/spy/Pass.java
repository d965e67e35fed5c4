package org.tiercel.bus.spy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Kafka;
import org.tiercel.core.BadInput;
import org.tiercel.core.spy.LocalDoor;

/**
 * All that a spy needs to reach Tiercel.
 *
 * @param certificate the broker's, in PEM; null for a broker that takes no TLS and no login
 */
public record Pass(HostKey key, Kafka kafka, @Nullable String certificate) {
    /** Spelt out, so that a pass that was cut short cannot turn TLS off. */
    private static final String NO_CERTIFICATE = "none";

    public static Pass read(Path path) throws BadInput {
        var file = SecretFile.read(path, "a pass from \"tiercel enrol\"");
        if (!HostName.isValid(file.get("host"))) {
            throw file.damaged("host");
        }
        for (String server : file.get("kafka").split(",", -1)) {
            if (!server.strip().matches("\\S+:[0-9]{1,5}")) {
                throw file.damaged("kafka");
            }
        }
        if (!file.get("prefix").matches("[A-Za-z0-9._-]+")) {
            throw file.damaged("prefix");
        }
        return new Pass(
                new HostKey(file.get("host"), file.secret("key")),
                new Kafka(file.get("kafka"), file.get("prefix")),
                file.get("certificate").equalsIgnoreCase(NO_CERTIFICATE) ? null : Pem.certificateIn(file));
    }

    /** Replaces the file with one that only its owner may read. */
    public void write(Path path) throws BadInput {
        SecretFile.write(
                path,
                "The pass of Tiercel's spy on " + key.host() + ". Keep it secret.",
                List.of(
                        Map.entry("host", key.host()),
                        Map.entry("kafka", kafka.bootstrapServers()),
                        Map.entry("prefix", kafka.prefix()),
                        Map.entry("key", SecretFile.encode(key.secret())),
                        Map.entry("certificate", certificate == null ? NO_CERTIFICATE : Pem.oneLine(certificate))));
    }

    /**
     * The pass of a spy on Tiercel's own machine, from the trust folder itself. Any local user could have named that
     * folder, and whoever owns it can command the spy. So it must be root's or the caller's.
     */
    public static Pass local(LocalDoor door, String host) throws BadInput {
        return local(door, host, Owner.caller(), false);
    }

    /** As {@link #local}, for a spy that may restart nothing. If that runs as root, the folder may be anyone's. */
    public static Pass localToWatch(LocalDoor door, String host) throws BadInput {
        return local(door, host, Owner.caller(), true);
    }

    static Pass local(LocalDoor door, String host, int caller, boolean harmless) throws BadInput {
        HostName.check(host);
        if (!door.trustDir().startsWith("/") || door.trustDir().indexOf(0) >= 0) {
            throw new BadInput("Tiercel named a trust folder that is not an absolute path.");
        }
        String advice = " Give the spy a pass, which \"tiercel enrol " + host + "\" writes.";
        Path folder = Path.of(door.trustDir());
        try {
            folder = folder.toRealPath();
            for (Path part : List.of(folder, folder.resolve(TrustFolder.MASTER))) {
                var owner = Owner.of(part);
                if (!owner.isRoot() && owner.uid() != caller && !(harmless && caller == 0)) {
                    throw SecretFile.problem(
                            part, "belongs to " + owner.name() + ", who could then command this spy." + advice);
                }
                var mode = Files.getPosixFilePermissions(part);
                if (mode.contains(PosixFilePermission.GROUP_WRITE) || mode.contains(PosixFilePermission.OTHERS_WRITE)) {
                    throw SecretFile.problem(part, "may be written by other users than its owner." + advice);
                }
            }
        } catch (IOException e) {
            throw new BadInput(SecretFile.problem(folder, "cannot be read", e).getMessage() + advice);
        }
        var key = TrustFolder.read(folder)
                .keys()
                .of(host)
                .orElseThrow(() ->
                        new BadInput("The key of %s has been revoked. \"tiercel enrol --renew %<s\" makes another."
                                .formatted(host)));
        return new Pass(key, new Kafka(door.bootstrapServers(), door.prefix()), null);
    }

    /** What the spy's producer and consumer start from. */
    public Map<String, Object> clientConfig() {
        var config = kafka.clientConfig();
        if (certificate != null) {
            config.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "SASL_SSL");
            config.put(SslConfigs.SSL_PROTOCOL_CONFIG, Door.PROTOCOL);
            config.put(SslConfigs.SSL_ENABLED_PROTOCOLS_CONFIG, Door.PROTOCOL);
            config.put(SslConfigs.SSL_CIPHER_SUITES_CONFIG, Door.CIPHERS);
            // This one certificate is all that the spy trusts, so a name in it would add nothing.
            config.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            config.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, certificate);
            config.put(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG, "");
            config.put(SaslConfigs.SASL_MECHANISM, "PLAIN");
            config.put(
                    SaslConfigs.SASL_JAAS_CONFIG,
                    new Password("%s required username=\"%s\" password=\"%s\";"
                            .formatted(PlainLoginModule.class.getName(), key.host(), key.password())));
        }
        return config;
    }
}
