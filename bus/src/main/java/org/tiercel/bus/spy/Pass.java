package org.tiercel.bus.spy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.SslConfigs;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.core.BadInput;
import org.tiercel.core.spy.LocalDoor;

/**
 * All that a spy needs to reach Tiercel.
 *
 * @param certificate the embedded broker's, in PEM; null where the spy does not come through its door
 */
public record Pass(HostKey key, Kafka kafka, @Nullable String certificate) {
    /** Spelt out, so that a pass that was cut short cannot turn TLS off. */
    private static final String NO_CERTIFICATE = "none";

    /** Stands for a secured cluster's lines. A spy that does not know them refuses it, as no certificate. */
    private static final String CLUSTER = "cluster";

    private static final int ROOM_FOR_THE_REST = 8 << 10;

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
        var key = new HostKey(file.get("host"), file.secret("key"));
        boolean cluster = file.get("certificate").equalsIgnoreCase(CLUSTER);
        return new Pass(
                key,
                new Kafka(
                        file.get("kafka"),
                        file.get("prefix"),
                        cluster ? SecurityLines.in(file) : KafkaSecurity.NONE,
                        null),
                cluster || file.get("certificate").equalsIgnoreCase(NO_CERTIFICATE) ? null : Pem.certificateIn(file));
    }

    /** Fails if a pass could not hold the way into this cluster, so that no key is renewed in vain. */
    public static void checkRoomFor(Kafka kafka) throws BadInput {
        int size = SecurityLines.of(kafka.security()).stream()
                .mapToInt(line -> line.getValue().length())
                .sum();
        if (size > SecretFile.MAX_BYTES - ROOM_FOR_THE_REST) {
            throw new BadInput(
                    "A pass would be larger than 64 KiB. Let the ca-file of kafka.tls, or of kafka.spies.tls,"
                            + " hold only the cluster's authorities.");
        }
    }

    /** Replaces the file with one that only its owner may read. */
    public void write(Path path) throws BadInput {
        var lines = new ArrayList<>(List.of(
                Map.entry("host", key.host()),
                Map.entry("kafka", kafka.bootstrapServers()),
                Map.entry("prefix", kafka.prefix()),
                Map.entry("key", SecretFile.encode(key.secret()))));
        if (kafka.security().equals(KafkaSecurity.NONE)) {
            lines.add(Map.entry("certificate", certificate == null ? NO_CERTIFICATE : Pem.oneLine(certificate)));
        } else {
            lines.addAll(SecurityLines.of(kafka.security()));
            lines.add(Map.entry("certificate", CLUSTER));
        }
        SecretFile.write(path, "The pass of Tiercel's spy on " + key.host() + ". Keep it secret.", lines);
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
        var trust = TrustFolder.read(folder);
        var key = trust.keys()
                .of(host)
                .orElseThrow(() ->
                        new BadInput("The key of %s has been revoked. \"tiercel enrol --renew %<s\" makes another."
                                .formatted(host)));
        var kafka = LocalCluster.read(trust, door.prefix()).orElse(new Kafka(door.bootstrapServers(), door.prefix()));
        return new Pass(key, kafka, null);
    }

    /** What the spy's producer and consumer start from. */
    public Map<String, Object> clientConfig() {
        var config = kafka.clientConfig();
        if (certificate != null) {
            new KafkaSecurity(
                            new KafkaSecurity.Tls(certificate, null),
                            new KafkaSecurity.Sasl(KafkaSecurity.Mechanism.PLAIN, key.host(), key.password()))
                    .addTo(config);
            config.put(SslConfigs.SSL_PROTOCOL_CONFIG, Door.PROTOCOL);
            config.put(SslConfigs.SSL_ENABLED_PROTOCOLS_CONFIG, Door.PROTOCOL);
            config.put(SslConfigs.SSL_CIPHER_SUITES_CONFIG, Door.CIPHERS);
            // This one certificate is all that the spy trusts, so a name in it would add nothing.
            config.put(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG, "");
        }
        return config;
    }
}
