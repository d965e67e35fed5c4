package org.tiercel.trials.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.bus.AccessRefused;
import org.tiercel.reconciler.Ensemble;
import org.tiercel.trials.Demo;

@Tag("long")
class SecuredZooKeeperTest {
    private static final String TLS = "tls: {ca-file: ca.crt, cert: tiercel.pem}";
    private static final String LOGIN = ": {username: tiercel, password: hunter2}";

    @TempDir
    static Path folder;

    private static SecuredZooKeeper server;

    @BeforeAll
    static void start() throws Exception {
        Certificates.makeIn(folder);
        server = new SecuredZooKeeper(folder);
        server.start("hunter2");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Ensemble ensemble(String address, String root, String yaml) throws Exception {
        var settings = SettingsReader.parse(
                "test", "bus: {urls: 'rabbit://mq/'}\nzookeeper: {connect: '%s', %s}".formatted(address, yaml), folder);
        return new Ensemble(address, root, settings.external().zookeeper());
    }

    private static CuratorFramework connect(Ensemble ensemble) throws InterruptedException {
        var client = ensemble.connect();
        assertThat(client.blockUntilConnected(1, TimeUnit.MINUTES)).isTrue();
        return client;
    }

    @ParameterizedTest
    @ValueSource(strings = {"sasl", "digest"})
    void aLoginClosesOldAndNewZnodesToEveryoneElse(String scheme) throws Exception {
        var open = new Ensemble(server.plain(), scheme);
        var secured = ensemble(server.tls(), scheme, TLS + ", " + scheme + LOGIN);
        try (var before = connect(open)) {
            before.create().creatingParentsIfNeeded().forPath("/repairs/old", new byte[] {7});
            open.check();
            secured.check();
            ZooKeeper stranger = before.getZookeeperClient().getZooKeeper();

            try (var tiercel = connect(secured)) {
                tiercel.create().creatingParentContainersIfNeeded().forPath("/stacks/new");
                for (String path : List.of("", "/repairs", "/repairs/old", "/stacks", "/stacks/new")) {
                    String whole = "/" + scheme + path;
                    await().atMost(Demo.PATIENCE)
                            .untilAsserted(() -> assertThatThrownBy(() -> stranger.getData(whole, false, null))
                                    .isInstanceOf(KeeperException.NoAuthException.class));
                    assertThatThrownBy(() -> stranger.setData(whole, new byte[0], -1))
                            .isInstanceOf(KeeperException.NoAuthException.class);
                }
                assertThat(tiercel.getData().forPath("/repairs/old")).containsExactly(7);
            }
        }

        secured.check();
        for (var other :
                List.of(open, ensemble(server.plain(), scheme, scheme + ": {username: other, password: other}"))) {
            assertThatThrownBy(other::check).isInstanceOf(AccessRefused.class).hasMessageContaining("another login");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.0.0.1 | tls: {ca-file: ca.crt, cert: tiercel.pem}, sasl: {username: tiercel, password: hunter3} | refuses the login
            127.0.0.1 | tls: {ca-file: stranger.crt, cert: tiercel.pem} | its certificate is not trusted
            localhost | tls: {ca-file: ca.crt, cert: tiercel.pem}       | its certificate is not trusted
            localhost | tls: {ca-file: ca.crt, cert: tiercel.pem}, sasl: {username: tiercel, password: hunter2} | its certificate is not trusted
            127.0.0.1 | tls: {ca-file: ca.crt}                          | wants a client certificate
            """)
    void aRefusalIsOneLine(String host, String yaml, String reason) throws Exception {
        var ensemble = ensemble(server.tls().replace("127.0.0.1", host), "refused", yaml);

        assertThatThrownBy(ensemble::check)
                .isInstanceOf(AccessRefused.class)
                .message()
                .contains(reason)
                .doesNotContain("hunter")
                .hasLineCount(1);
    }

    @Test
    void aClientWhoseLoginWasRefusedGetsInOnceTheServerTakesIt() throws Exception {
        try (var client = ensemble(server.plain(), "later", "sasl: {username: tiercel, password: next}")
                .connect()) {
            ZooKeeper first = client.getZookeeperClient().getZooKeeper();
            await().atMost(Demo.PATIENCE).until(() -> !first.getState().isAlive());
            server.close();
            server.start("next");

            await().atMost(Demo.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> client.checkExists().forPath("/") != null);
        } finally {
            server.close();
            server.start("hunter2");
        }
    }
}
