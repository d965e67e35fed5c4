package org.tiercel.app.formats;

import static org.tiercel.app.formats.Running.soon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.bus.Json;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.bus.Wire;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.Evidence;
import org.tiercel.core.Operation;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Watched;
import org.tiercel.spy.log.LogOptions;
import org.tiercel.spy.log.Moment;
import org.tiercel.spy.log.SpyFolder;
import org.tiercel.spy.log.SpyLog;

/** Makes this release's fixture for {@link StoredFormatsTest}. It runs only when named: see docs/upgrading.md. */
class FixtureMaker {
    private static final String QUEUE = "compute.compute-1";
    private static final String TEMPLATE = """
            heat_template_version: 2018-08-31
            parameters: {greeting: {type: string}}
            resources: {}
            outputs: {said: {value: {get_param: greeting}}}
            """;

    @TempDir
    Path folder;

    private final ObjectNode held = Json.MAPPER.createObjectNode();

    @Test
    void make() throws Exception {
        Path fixture = Files.createDirectory(
                Files.createDirectories(StoredFormatsTest.FIXTURES).resolve(String.valueOf(Wire.FORMAT)));
        try (var tiercel = new Running(folder)) {
            keepForEver(new Kafka(tiercel.service.spyDoor().bootstrapServers(), "tiercel"));
            play(tiercel);
            for (String route :
                    List.of("findings", "repairs", "silences", "trail", "stacks", "spot/prices", "spot/charges")) {
                held.set(route, tiercel.items(route));
            }
        }
        enrol();
        logAsASpy();
        Running.command("backup", folder, fixture.resolve("data.zip"));
        Files.writeString(fixture.resolve("held.json"), held.toPrettyString() + "\n");
    }

    /** Tiercel leaves alone a setting that a topic has. */
    private static void keepForEver(Kafka kafka) throws Exception {
        var change = List.of(new AlterConfigOp(new ConfigEntry("retention.ms", "-1"), AlterConfigOp.OpType.SET));
        try (var admin = Admin.create(kafka.clientConfig())) {
            for (Topic<?> topic : Topic.ALL) {
                admin.incrementalAlterConfigs(
                                Map.of(new ConfigResource(ConfigResource.Type.TOPIC, kafka.name(topic)), change))
                        .all()
                        .get();
            }
        }
    }

    private static void play(Running tiercel) throws Exception {
        tiercel.post("repairs/" + lose(tiercel, "web-1", tiercel.cloud::stop) + "/approve", Map.of());
        soon().until(() -> tiercel.items("repairs?state=verified").size() == 1
                && tiercel.items("findings?state=resolved").size() == 1);
        tiercel.post("repairs/" + lose(tiercel, "web-2", tiercel.cloud::reboot) + "/reject", Map.of());
        tiercel.post("pause", Map.of());
        lose(tiercel, "web-3", tiercel.cloud::stop);
        tiercel.post("silences", Map.of("host", "compute-2", "for", "30d", "reason", "new kernel"));
        tiercel.post("stacks/shop", Map.of("template", TEMPLATE, "parameters", Map.of("greeting", "hello")));
        soon().until(() -> tiercel.items("stacks").toString().contains("hello"));
        runASpotServer(tiercel);
    }

    private static void runASpotServer(Running tiercel) throws Exception {
        tiercel.post("spot/prices", Map.of("flavor", "small", "price", "0.081"));
        String server = tiercel.cloud.boot("render-1", "compute-1");
        soon().until(() -> tiercel.cloud.describe(server).equals("ACTIVE"));
        tiercel.cloud.setMetadata(server, Map.of("tiercel:bid", "0.09"));
        soon().until(() -> !tiercel.items("spot/charges").isEmpty());
        tiercel.cloud.stop(server);
        soon().until(() -> !tiercel.items("spot/servers?state=not-running").isEmpty());
    }

    /** Loses the cast of a request for a new server, and returns the id of the repair that is proposed. */
    private static String lose(Running tiercel, String name, Consumer<String> request) throws Exception {
        String server = tiercel.cloud.boot(name, "compute-1");
        soon().until(() -> tiercel.cloud.describe(server).equals("ACTIVE"));
        tiercel.cloud.unbind(QUEUE);
        request.accept(server);
        soon().until(() -> tiercel.service.traces().stream()
                .filter(trace -> trace.subject().id().equals(server) && trace.operation() != Operation.CREATE)
                .flatMap(trace -> trace.timeline().stream())
                .anyMatch(seen -> seen.source() == Evidence.Source.CAST));
        tiercel.cloud.bind(QUEUE);
        JsonNode proposed = soon().until(() -> tiercel.items("repairs?subject=" + server), items -> !items.isEmpty());
        return proposed.get(0).get("id").asText();
    }

    private void enrol() throws Exception {
        var trust = TrustFolder.read(folder.resolve("data/trust"));
        trust.renew(List.of("compute-1"));
        trust.revoke(List.of("compute-2"));
        held.put("login", trust.keys().of("compute-1").orElseThrow().password());
    }

    private void logAsASpy() throws Exception {
        try (var spy = SpyFolder.open(folder.resolve("data/spy"))) {
            var log = SpyLog.open(spy, LogOptions.DEFAULT, () -> new Moment("a boot", 1000, 2000));
            log.acknowledge(log.append(new Happening.GuestStarted("sent")));
            log.append(new Happening.WorkerDied("nova-api", "exited with 1"));
            log.append(new Happening.GuestExited("a server", Watched.Condition.CRASHED, "killed by signal 9"));
            log.append(new Happening.Leaving());
            held.put("log", log.id()).set("unsent", Json.MAPPER.valueToTree(log.pending(10)));
        }
    }
}
