package org.tiercel.bus.spy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Kafka;
import org.tiercel.core.BadInput;

/**
 * What a spy with no pass needs to reach a secured cluster. It is a file in the trust folder, which such a spy reads
 * anyway, because the API that leads it there gives out no secret.
 */
public final class LocalCluster {
    private static final String FILE = "cluster";
    private static final String NO_WAY = "none";

    private LocalCluster() {}

    /** @param forSpies null where the settings give spies no login to a cluster that wants one */
    public static void record(TrustFolder trust, @Nullable Kafka forSpies) throws BadInput {
        var lines =
                new ArrayList<>(List.of(Map.entry("kafka", forSpies == null ? NO_WAY : forSpies.bootstrapServers())));
        if (forSpies != null) {
            lines.addAll(SecurityLines.of(forSpies.security()));
        }
        SecretFile.write(trust.path().resolve(FILE), "How a spy on this machine reaches Kafka. Keep it secret.", lines);
    }

    public static void forget(TrustFolder trust) throws BadInput {
        Path file = trust.path().resolve(FILE);
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw SecretFile.problem(file, "cannot be deleted", e);
        }
    }

    /** Empty where spies reach Kafka as Tiercel does. */
    static Optional<Kafka> read(TrustFolder trust, String prefix) throws BadInput {
        Path path = trust.path().resolve(FILE);
        if (Files.notExists(path)) {
            return Optional.empty();
        }
        var file = SecretFile.read(path, "a way to Kafka");
        if (file.get("kafka").equals(NO_WAY)) {
            throw new BadInput("Tiercel logs in to its Kafka, and has no login for spies. Set kafka.spies in its"
                    + " settings, and restart it.");
        }
        return Optional.of(new Kafka(file.get("kafka"), prefix, SecurityLines.in(file), null));
    }
}
