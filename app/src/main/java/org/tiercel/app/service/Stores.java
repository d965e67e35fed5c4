package org.tiercel.app.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.app.settings.Settings;
import org.tiercel.bus.AccessRefused;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.spy.LocalCluster;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Ids;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.reconciler.Ensemble;

/** Where a service keeps things: its data folder, and a Kafka and a ZooKeeper that are embedded unless named. */
record Stores(DataFolder data, TrustFolder trust, Kafka kafka, Publisher publisher, Ensemble zookeeper, String node) {
    private static final Logger LOG = LoggerFactory.getLogger(Stores.class);

    @FunctionalInterface
    private interface Check {
        void run() throws IOException, InterruptedException;
    }

    static Stores open(Settings settings, String cloud, Parts parts)
            throws BadInput, IOException, InterruptedException {
        var data = parts.add(DataFolder.open(settings.dataDir()));
        data.stamp();
        String servers = settings.kafka();
        String connect = settings.zookeeper();
        var external = settings.external();
        var ensemble = new Ensemble(
                connect != null
                        ? connect
                        : parts.add(EmbeddedZooKeeper.start(data.resolve("zookeeper")))
                                .connectString(),
                Wiring.namespace(connect, cloud),
                external.zookeeper());
        if (connect != null) {
            stopIfRefused("ZooKeeper at " + connect, ensemble::check);
        }
        var trust = TrustFolder.open(data.resolve(TrustFolder.NAME));
        String prefix = Wiring.namespace(servers, cloud);
        var kafka = external.kafka(
                servers != null
                        ? servers
                        : parts.add(EmbeddedKafka.start(data.resolve("kafka"), trust, prefix))
                                .bootstrapServers(),
                prefix);
        if (servers != null) {
            stopIfRefused("Kafka at " + servers, kafka::check);
        }
        showSpiesTheWay(trust, kafka, external.kafkaForSpies(kafka.bootstrapServers(), prefix));
        return new Stores(data, trust, kafka, parts.add(new Publisher(kafka)), ensemble, node(data));
    }

    private static void stopIfRefused(String store, Check check) throws IOException, InterruptedException {
        try {
            check.run();
        } catch (AccessRefused e) {
            throw new IOException("Cannot use " + store + ": " + e.getMessage() + ".", e);
        } catch (IOException e) {
            // It may yet come up. The parts that need it keep trying, and say so.
            LOG.debug("{}: {}", store, e.getMessage());
        }
    }

    private static void showSpiesTheWay(TrustFolder trust, Kafka own, Optional<Kafka> forSpies) {
        try {
            if (forSpies.equals(Optional.of(new Kafka(own.bootstrapServers(), own.prefix())))) {
                LocalCluster.forget(trust);
            } else {
                LocalCluster.record(trust, forSpies.orElse(null));
            }
        } catch (BadInput e) {
            LOG.warn("A spy on this machine will need a pass: {}", e.getMessage());
        }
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
