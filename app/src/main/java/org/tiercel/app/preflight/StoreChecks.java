package org.tiercel.app.preflight;

import java.io.IOException;
import java.util.function.Consumer;
import org.tiercel.app.preflight.Check.Result;
import org.tiercel.app.service.Wiring;
import org.tiercel.app.settings.Settings;
import org.tiercel.bus.AccessRefused;
import org.tiercel.bus.Kafka;
import org.tiercel.core.Words;
import org.tiercel.reconciler.Ensemble;

/** Whether a Kafka and a ZooKeeper that are not embedded let Tiercel in. It makes no topic and no znode. */
record StoreChecks(Settings settings, String cloud, Consumer<Check> report) {
    void run() throws InterruptedException {
        var external = settings.external();
        String servers = settings.kafka();
        if (servers != null) {
            String prefix = Wiring.namespace(servers, cloud);
            kafka(external.kafka(servers, prefix));
        }
        String connect = settings.zookeeper();
        if (connect != null) {
            zookeeper(new Ensemble(connect, Wiring.namespace(connect, cloud), external.zookeeper()));
        }
    }

    private void kafka(Kafka kafka) throws InterruptedException {
        try {
            kafka.check();
            String detail = "%s: %s; new topics get %s"
                    .formatted(kafka.bootstrapServers(), kafka.security(), Words.count(kafka.replicas(), "replica"));
            report.accept(Check.of(Result.OK, "kafka", detail));
            kafka.shortOfReplicas()
                    .ifPresent(text -> report.accept(Check.of(
                            Result.WARNING, "replicas", text, "Add replicas with kafka-reassign-partitions.sh.")));
        } catch (IOException e) {
            failed("kafka", kafka.bootstrapServers(), e);
        }
    }

    private void zookeeper(Ensemble ensemble) throws InterruptedException {
        try {
            ensemble.check();
            report.accept(Check.of(Result.OK, "zookeeper", ensemble.connectString() + ": " + ensemble.security()));
        } catch (IOException e) {
            failed("zookeeper", ensemble.connectString(), e);
        }
    }

    private void failed(String name, String address, IOException failure) {
        Result result = failure instanceof AccessRefused ? Result.FAILED : Result.UNREACHABLE;
        report.accept(Check.of(result, name, address + ": " + failure.getMessage()));
    }
}
