package org.tiercel.app.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.app.settings.Settings;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Ids;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.reconciler.Ensemble;

/** Where a service keeps things: its data folder, and a Kafka and a ZooKeeper that are embedded unless named. */
record Stores(DataFolder data, TrustFolder trust, Kafka kafka, Publisher publisher, Ensemble zookeeper, String node) {
    static Stores open(Settings settings, String cloud, Parts parts)
            throws BadInput, IOException, InterruptedException {
        var data = parts.add(DataFolder.open(settings.dataDir()));
        String zookeeper = settings.zookeeper() != null
                ? settings.zookeeper()
                : parts.add(EmbeddedZooKeeper.start(data.resolve("zookeeper"))).connectString();
        var trust = TrustFolder.open(data.resolve(TrustFolder.NAME));
        String prefix = Wiring.namespace(settings.kafka(), cloud);
        var kafka = new Kafka(
                settings.kafka() != null
                        ? settings.kafka()
                        : parts.add(EmbeddedKafka.start(data.resolve("kafka"), trust, prefix))
                                .bootstrapServers(),
                prefix);
        var ensemble = new Ensemble(zookeeper, Wiring.namespace(settings.zookeeper(), cloud));
        return new Stores(data, trust, kafka, parts.add(new Publisher(kafka)), ensemble, node(data));
    }

    LocalDoor spyDoor() {
        return new LocalDoor(
                kafka.bootstrapServers(), kafka.prefix(), trust.path().toString());
    }

    /** This process's name in Kafka's group and in the lease. */
    private static String node(DataFolder data) throws IOException {
        Path file = data.resolve("node");
        if (!Files.exists(file) || Files.size(file) == 0) {
            Files.writeString(file, Ids.of("node", UUID.randomUUID()) + "\n");
        }
        return Files.readString(file).strip();
    }
}
