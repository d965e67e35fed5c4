package org.tiercel.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedZooKeeperTest {
    @TempDir
    Path folder;

    static final class Doomed {
        public static void main(String[] arguments) throws Exception {
            var client = connect(EmbeddedZooKeeper.start(Path.of(arguments[0])), 1000);
            create(client, "/journal", CreateMode.PERSISTENT);
            create(client, "/lease", CreateMode.EPHEMERAL);
            System.err.println("written");
            // Ends with the test's process, should the kill never come.
            System.in.read();
            Runtime.getRuntime().halt(1);
        }
    }

    @Test
    void aKillKeepsTheJournalAndFreesTheLease() throws Exception {
        var data = folder.resolve("zookeeper");
        try (var child = new ChildJvm(folder.resolve("stderr"), Map.of(), Doomed.class, data.toString())) {
            assertThat(child.awaitLine("written")).as("a start logs nothing").hasSize(1);
        }

        try (var server = EmbeddedZooKeeper.start(data);
                var client = connect(server, 6000)) {
            assertThat(client.getSessionTimeout()).isEqualTo(6000);
            assertThat(client.getData("/journal", false, null)).asString(UTF_8).isEqualTo("/journal");
            await().atMost(Duration.ofSeconds(30)).until(() -> client.exists("/lease", false) == null);
        }
    }

    @Test
    void restartsKeepTheDataAndOnlyTheLastSnapshots() throws Exception {
        for (int start = 0; start < 6; start++) {
            try (var server = EmbeddedZooKeeper.start(folder);
                    var client = connect(server, 6000)) {
                create(client, "/start-" + start, CreateMode.PERSISTENT);
                assertThat(client.getChildren("/", false))
                        .filteredOn(name -> name.startsWith("start-"))
                        .hasSize(start + 1);
                await().untilAsserted(() -> assertThat(
                                folder.resolve("version-2").toFile().list())
                        .filteredOn(name -> name.startsWith("snapshot."))
                        .hasSizeBetween(1, 3));
            }
        }
    }

    @Test
    void damagedDataIsOneClearError() throws Exception {
        try (var server = EmbeddedZooKeeper.start(folder);
                var client = connect(server, 6000)) {
            create(client, "/journal", CreateMode.PERSISTENT);
        }
        Files.delete(folder.resolve("version-2/snapshot.0"));

        assertThatThrownBy(() -> EmbeddedZooKeeper.start(folder))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("Cannot start the embedded ZooKeeper in " + folder + ": No snapshot found");
    }

    private static ZooKeeper connect(EmbeddedZooKeeper server, int sessionMillis) throws IOException {
        var client = new ZooKeeper(server.connectString(), sessionMillis, event -> {});
        await().atMost(Duration.ofSeconds(30)).until(() -> client.getState().isConnected());
        return client;
    }

    private static void create(ZooKeeper client, String path, CreateMode mode) throws Exception {
        client.create(path, path.getBytes(UTF_8), ZooDefs.Ids.OPEN_ACL_UNSAFE, mode);
    }
}
