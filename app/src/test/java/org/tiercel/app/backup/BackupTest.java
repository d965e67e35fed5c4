package org.tiercel.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.Main;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;

class BackupTest {
    @TempDir
    Path folder;

    /** Its exit status, and what it printed. */
    private String run(String command, String data, String file) throws IOException {
        Path settings = Files.writeString(
                folder.resolve("tiercel.yaml"), "bus: {urls: 'rabbit://unused.invalid/'}\ndata-dir: " + data);
        var output = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(output, true))
                .setErr(new PrintWriter(output, true))
                .execute(
                        command,
                        "--config",
                        settings.toString(),
                        folder.resolve(file).toString());
        return status + " " + output;
    }

    private byte[] aSmallBackup() throws Exception {
        var key = new byte[4000];
        new Random(1).nextBytes(key);
        try (var data = DataFolder.open(folder.resolve("old"))) {
            Files.write(data.resolve("stack-key"), key);
        }
        assertThat(run("backup", "old", "b.zip")).startsWith("0 ");
        return Files.readAllBytes(folder.resolve("b.zip"));
    }

    @Test
    void whatKafkaAndZooKeeperHeldComesBackWithRepairsPaused() throws Exception {
        var tick = new Event.Tick(Instant.EPOCH, List.of("kept"));
        try (var data = DataFolder.open(folder.resolve("old"));
                var broker = EmbeddedKafka.start(data.resolve("kafka"));
                var publisher = new Publisher(new Kafka(broker.bootstrapServers(), "tiercel"));
                var zookeeper = EmbeddedZooKeeper.start(data.resolve("zookeeper"));
                var client = CuratorFrameworkFactory.newClient(zookeeper.connectString(), new RetryNTimes(5, 500))) {
            new Kafka(broker.bootstrapServers(), "tiercel").createTopics();
            publisher.to(Topic.EVENTS).publish(List.of(tick));
            client.start();
            client.create().forPath("/kept", "yes".getBytes(UTF_8));
            assertThat(run("backup", "old", "b.zip")).startsWith("2 ").contains("in use", "Stop it first");
        }

        assertThat(run("backup", "old", "b.zip")).startsWith("0 ");
        assertThat(run("restore", "new", "b.zip")).startsWith("0 ").contains("Repairs are paused");

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("b.zip"))))
                .isEqualTo("rw-------");
        var events = new CopyOnWriteArrayList<Event>();
        try (var data = DataFolder.open(folder.resolve("new"));
                var broker = EmbeddedKafka.start(data.resolve("kafka"));
                var follower = new Follower(
                        new Kafka(broker.bootstrapServers(), "tiercel"),
                        Topic.EVENTS,
                        Follower.From.BEGINNING,
                        (key, event) -> events.add(event));
                var zookeeper = EmbeddedZooKeeper.start(data.resolve("zookeeper"));
                var client = CuratorFrameworkFactory.newClient(zookeeper.connectString(), new RetryNTimes(5, 500))) {
            await().atMost(Duration.ofMinutes(1)).until(follower::caughtUp);
            client.start();
            assertThat(events).containsExactly(tick);
            assertThat(client.getData().forPath("/kept")).asString(UTF_8).isEqualTo("yes");
            assertThat(client.getData().forPath("/tiercel/control"))
                    .asString(UTF_8)
                    .contains("\"paused\":true");
        }
    }

    @Test
    void neitherWritesOverAnything() throws Exception {
        byte[] backup = aSmallBackup();

        assertThat(run("backup", "old", "b.zip")).startsWith("2 ").contains("exists");
        assertThat(run("backup", "old", "old/b.zip")).startsWith("2 ").contains("inside the data folder");
        assertThat(run("backup", "misspelt", "c.zip")).startsWith("2 ").contains("holds nothing");
        assertThat(run("restore", "old", "b.zip")).startsWith("2 ").contains("is not empty");
        assertThat(folder.resolve("b.zip")).hasBinaryContent(backup);
        assertThat(folder.resolve("misspelt")).doesNotExist();
        DataFolder.open(folder.resolve("old")).close();
    }

    @Test
    void aBackupThatIsCutChangedOrLeadsOutsideWritesNothing() throws Exception {
        byte[] backup = aSmallBackup();
        Files.write(folder.resolve("cut.zip"), Arrays.copyOf(backup, backup.length / 2));
        backup[backup.length / 2]++;
        Files.write(folder.resolve("changed.zip"), backup);
        try (var zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("outside.zip")))) {
            zip.setComment("A backup of Tiercel's data folder");
            zip.putNextEntry(new ZipEntry("../escaped"));
        }

        assertThat(run("restore", "new", "cut.zip")).startsWith("2 ").contains("is not a whole backup");
        assertThat(run("restore", "new", "changed.zip")).startsWith("2 ").contains("stack-key is damaged");
        assertThat(run("restore", "new", "outside.zip")).startsWith("2 ").contains("outside the folder");
        assertThat(folder.resolve("new")).doesNotExist();
        assertThat(folder.resolve("escaped")).doesNotExist();
    }

    @Test
    void aBackupOfANewerFormatWritesNothing() throws Exception {
        try (var zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("newer.zip")))) {
            zip.setComment("A backup of Tiercel's data folder");
            zip.putNextEntry(new ZipEntry("format"));
            zip.write("999\n".getBytes(UTF_8));
        }

        assertThat(run("restore", "new", "newer.zip")).startsWith("2 ").contains("a newer Tiercel");
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @Test
    void aFolderOfSomebodyElsesIsLeftAsItWas() throws Exception {
        aSmallBackup();
        Files.createDirectories(folder.resolve("home/letters"));

        assertThat(run("restore", "home", "b.zip")).startsWith("2 ").contains("is not empty");
        assertThat(folder.resolve("home").toFile().list()).containsExactly("letters");
    }

    @Test
    void whatCannotBeCopiedIsNamedAndLeavesNoBackup() throws Exception {
        aSmallBackup();
        Path link = Files.createSymbolicLink(folder.resolve("old/kafka"), folder.resolve("unmounted"));
        assertThat(run("backup", "old", "c.zip")).startsWith("3 ").contains("kafka is a link to nothing");

        Files.delete(link);
        Files.createSymbolicLink(link, folder.resolve("old"));
        assertThat(run("backup", "old", "c.zip"))
                .startsWith("3 ")
                .contains("leads back")
                .hasLineCount(1);
        assertThat(folder.toFile().list()).containsOnly("old", "b.zip", "tiercel.yaml");
    }

    @Test
    void aCopyForAnotherNodeKeepsTheKeysButNotTheNodesName() throws Exception {
        Files.createDirectories(folder.resolve("old/lost+found"));
        Files.writeString(folder.resolve("old/node"), "node-1\n");
        aSmallBackup();

        assertThat(run("restore", "new\nkafka: {bootstrap-servers: 'k:1'}\nzookeeper: {connect: z}", "b.zip"))
                .startsWith("0 ")
                .contains("have not been paused");
        assertThat(folder.resolve("new").toFile().list()).containsOnly("format", "lock", "stack-key");
    }

    @Test
    void halfARestoreIsNeverRun() throws Exception {
        assertThatThrownBy(() -> DataFolder.fill(folder.resolve("new"), unused -> {
                    throw new IOException("the disk is full");
                }))
                .hasMessage("the disk is full");

        assertThatThrownBy(() -> DataFolder.open(folder.resolve("new")))
                .hasMessageContaining("a restore that did not end");
    }
}
