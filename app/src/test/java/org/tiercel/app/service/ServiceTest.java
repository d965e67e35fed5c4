package org.tiercel.app.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.cluster.FormatRegister;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.bus.Wire;
import org.tiercel.core.BadInput;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.reconciler.Ensemble;
import org.tiercel.simulator.SimulatedCloud;

/** Every part together, on real Kafka and ZooKeeper and a simulated cloud. */
class ServiceTest implements Observer {
    private static final String QUEUE = "compute.compute-1";

    @TempDir
    Path folder;

    private final Parts parts = new Parts();
    private final SimulatedCloud cloud = parts.add(SimulatedCloud.start(7, 2));
    private final List<Finding> opened = new CopyOnWriteArrayList<>();
    private final Map<String, RepairRecord> repairs = new ConcurrentHashMap<>();

    @Override
    public void finding(FindingChange change) {
        if (change.change() == FindingChange.Change.OPENED) {
            opened.add(change.finding());
        }
    }

    @Override
    public void repair(RepairRecord repair) {
        repairs.put(repair.id(), repair);
    }

    @AfterEach
    void stop() {
        parts.close();
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(2));
    }

    private Service start(String yaml) throws Exception {
        var settings = SettingsReader.parse("test", "http: {listen: '127.0.0.1:0'}\n" + yaml, folder);
        var service = Service.start(
                settings, CloudConfig.load(null, cloud.environment()), List.of(cloud.broker()), this, parts);
        soon().until(service::isWatching);
        return service;
    }

    private List<String> boot(int count) {
        var ids = IntStream.range(0, count)
                .mapToObj(i -> cloud.boot("web-" + i, "compute-1"))
                .toList();
        soon().until(() -> ids.stream().allMatch(id -> cloud.describe(id).equals("ACTIVE")));
        return ids;
    }

    @Test
    void manyLostCastsStopRepairsUntilAnOperatorResumesThem() throws Exception {
        var ids = boot(3);
        var service = start("""
                bus: {urls: 'rabbit://127.0.0.1/'}
                repairs: {default: auto, brake: {requests: 3}}
                """);
        cloud.unbind(QUEUE);
        ids.forEach(cloud::stop);
        soon().until(() -> service.findings().stream()
                .anyMatch(finding -> finding.affected().size() == 3));
        cloud.bind(QUEUE);

        soon().until(() -> repairs.size() == 3);
        assertThat(repairs.values())
                .allSatisfy(repair -> assertThat(repair.note()).contains("mass failure"));
        assertThat(opened).extracting(Finding::reason).containsOnlyOnce(Finding.Reason.MASS_FAILURE);
        assertThat(cloud.mutations()).isEmpty();

        var resume = HttpRequest.newBuilder(service.url().resolve("/api/v1/resume"))
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(resume, HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(200);
        soon().until(() -> repairs.values().stream().allMatch(repair -> repair.state() == RepairRecord.State.VERIFIED));
        assertThat(ids).extracting(cloud::describe).containsOnly("SHUTOFF");
        assertThat(cloud.guests()).isEmpty();
    }

    @Test
    void findsALostCastByListeningAloneOnAKafkaAndAZooKeeperThatAreNotItsOwn() throws Exception {
        var ids = boot(2);
        var kafka = parts.add(EmbeddedKafka.start(folder.resolve("their-kafka")));
        var zookeeper = parts.add(EmbeddedZooKeeper.start(folder.resolve("their-zookeeper")));
        var service = start("""
                bus: {urls: 'rabbit://127.0.0.1/', listen-only: true}
                kafka: {bootstrap-servers: '%s'}
                zookeeper: {connect: '%s'}
                """.formatted(kafka.bootstrapServers(), zookeeper.connectString()));
        cloud.unbind(QUEUE);
        cloud.stop(ids.get(0));
        soon().until(() ->
                service.layers().stream().anyMatch(layer -> layer.detail().equals("not-pinged")));
        cloud.bind(QUEUE);
        cloud.reboot(ids.get(1));

        soon().until(() -> !repairs.isEmpty());
        assertThat(opened)
                .extracting(Finding::kind, finding -> finding.subject().id())
                .containsExactly(tuple(Finding.Kind.LOST_CAST, ids.get(0)));
        assertThat(repairs.values()).extracting(RepairRecord::state).containsExactly(RepairRecord.State.PROPOSED);
        assertThat(cloud.mutations()).isEmpty();
        assertThat(folder.resolve("data/kafka")).doesNotExist();
    }

    @Test
    void refusesAClusterOfANewerFormatBeforeItMakesATopic() throws Exception {
        var kafka = parts.add(EmbeddedKafka.start(folder.resolve("their-kafka")));
        String connect = parts.add(EmbeddedZooKeeper.start(folder.resolve("their-zookeeper")))
                .connectString();
        String cloudName = CloudConfig.load(null, cloud.environment()).name();
        try (var zookeeper = new Ensemble(connect, Wiring.namespace(connect, cloudName)).connect()) {
            zookeeper.blockUntilConnected();
            assertThat(FormatRegister.objection(zookeeper, Wire.FORMAT + 1)).isEmpty();
        }

        assertThatThrownBy(() -> start("""
                bus: {urls: 'rabbit://127.0.0.1/'}
                kafka: {bootstrap-servers: '%s'}
                zookeeper: {connect: '%s'}
                """.formatted(kafka.bootstrapServers(), connect)))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("a newer Tiercel");
        try (var admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()))) {
            assertThat(admin.listTopics().names().get()).isEmpty();
        }
    }
}
