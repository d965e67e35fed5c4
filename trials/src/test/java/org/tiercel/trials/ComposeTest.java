package org.tiercel.trials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.app.embedded.EmbeddedZooKeeper;

/** All of {@code docker-compose.yml} that can be tried with no container engine. */
class ComposeTest {
    @TempDir
    Path folder;

    @Test
    void composeTakesTheFileWhichMountsOnlyWhatExistsAndPublishesOnlyOnLoopback() throws Exception {
        JsonNode model = new ObjectMapper()
                .readTree(Tools.succeed(new ProcessBuilder(Tools.find("docker-compose"), "config", "--format", "json")
                        .directory(Tools.ROOT.toFile())));

        assertThat(model.get("services").fieldNames())
                .toIterable()
                .containsOnly("kafka", "zookeeper", "tiercel", "prometheus", "grafana");
        assertThat(model.findValuesAsText("host_ip"))
                .containsOnly("127.0.0.1")
                .hasSameSizeAs(model.findValues("published"));
        assertThat(model.findParents("source"))
                .filteredOn(mount -> mount.path("type").asText().equals("bind"))
                .isNotEmpty()
                .allMatch(mount -> Files.exists(Path.of(mount.get("source").asText())));
    }

    /** The container's own script and settings, with other addresses. */
    @Test
    @Tag("long")
    void itsDemoRunsTwiceOnAKafkaAndAZooKeeperThatAreNotItsOwn() throws Exception {
        Path launcher = Files.writeString(
                folder.resolve("launcher"),
                "#!/bin/sh\nPATH='%s':$PATH TOKENS='%s' exec '%s' \"$@\"\n"
                        .formatted(Tools.ROOT, folder, Tools.ROOT.resolve("packaging/compose/start")));
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        try (var kafka = EmbeddedKafka.start(folder.resolve("kafka"));
                var zookeeper = EmbeddedZooKeeper.start(folder.resolve("zookeeper"))) {
            Files.writeString(
                    folder.resolve("demo.yaml"),
                    Files.readString(Tools.ROOT.resolve("packaging/compose/demo.yaml"))
                            .replace("kafka:9092", kafka.bootstrapServers())
                            .replace("zookeeper:2181", zookeeper.connectString())
                            .replace("0.0.0.0", "127.0.0.1")
                            .replace("/tokens/", ""));
            for (int run = 0; run < 2; run++) {
                try (var demo = Demo.start(launcher, folder, "--config", "demo.yaml")) {
                    await().atMost(Demo.PATIENCE).until(() -> demo.log().contains("finish-stop verified"));
                    assertThat(demo.get("/metrics").statusCode()).isEqualTo(401);
                    assertThat(Tools.run(new ProcessBuilder(
                                            launcher.toString(),
                                            "findings",
                                            "--all",
                                            "--url",
                                            demo.url(),
                                            "--token-file",
                                            folder.resolve("prometheus").toString()))
                                    .out())
                            .containsOnlyOnce("web-1 is stuck")
                            .doesNotContain("refused-message");
                }
            }
        }
    }
}
