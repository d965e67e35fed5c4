package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Stacks on the real OpenStack, with guests that run their user data. */
@Tag("long")
@Tag("stacks")
class StacksTest extends WithStacks {
    private static final String SHOP = ROOT.resolve("docs/examples/shop.yaml").toString();

    /** By what the guests wrote and where they really run. */
    private void assertTheShopWorks() throws Exception {
        var backends = new ArrayList<String>();
        var hosts = new HashSet<String>();
        for (String app : List.of("app1", "app2", "app3")) {
            backends.add(
                    "backend " + server(app).at("/addresses/private/0/addr").asText());
            hosts.add(lab.guests().get(idOf(app)));
            assertThat(onDisk(app, "shop.conf"))
                    .hasContent("database shop:%s@%s"
                            .formatted(
                                    Files.readString(onDisk("db", "password")).strip(),
                                    server("db").at("/addresses/private/0/addr").asText()));
        }
        assertThat(Files.readAllLines(onDisk("balancer", "shop.conf"))).isEqualTo(backends);
        assertThat(hosts).hasSize(3);
        assertThat(lab.guests().get(idOf("db")))
                .isEqualTo("compute-2")
                .isNotEqualTo(lab.guests().get(idOf("balancer")));
        String volume =
                server("db").at("/os-extended-volumes:volumes_attached/0/id").asText();
        assertThat(volumes("/" + volume).at("/volume/os-vol-host-attr:host").asText())
                .startsWith("compute-2@local");
    }

    @Test
    void theShopStartsInOrderIsMendedAndGoes() throws Exception {
        var before = census();
        assertThat(stack("up", "shop", "-t", SHOP, "--parameter", "image=scripted"))
                .containsSubsequence("db.database: done", "app3.shop: done", "balancer.proxy: done", "is ready");
        assertTheShopWorks();
        assertThat(stack("plan", "shop", "-t", SHOP, "--parameter", "image=scripted"))
                .startsWith("Nothing");

        Files.delete(onDisk("app1", "shop.conf"));
        nova.hardReboot(idOf("app1"));
        nova.delete(idOf("balancer"));
        String repair = tiercel.awaitOne("repairs", "shop", "state", "proposed")
                .get("id")
                .asText();
        assertThat(tiercel.command("approve", repair).output()).contains("the stack is ready");
        assertTheShopWorks();

        stack("down", "shop", "--yes");
        assertThat(census()).isEqualTo(before);
        assertThat(tiercel.list("repairs")).hasSize(1);
    }

    @Test
    void heatMakesTheCompiledShopAndTakesTheAnnotatedOneAsItIs() throws Exception {
        lab.type("openstack orchestration template validate --parameter image=scripted -t " + SHOP);
        Path plain = Files.writeString(
                folder.resolve("plain.json"), stack("compile", "-t", SHOP, "--parameter", "image=scripted"));
        try {
            lab.type("openstack stack create --wait -t " + plain + " shop");
            awaitShop("ready");
            assertThat(shop().get("resources").findValues("id")).allMatch(JsonNode::isTextual);
            assertTheShopWorks();
            stack("down", "shop", "--yes");
            assertThat(lab.guests()).hasSize(5);
        } finally {
            lab.type("openstack stack delete --yes --wait shop");
        }
    }

    @Test
    void killsAllThroughAnUpEndInTheSameStack() throws Exception {
        var before = census();
        stack("up", "shop", "-t", SHOP, "--parameter", "image=scripted", "--no-wait");
        for (int begun : List.of(1, 6, 9)) {
            awaitBegun(begun);
            tiercel.kill();
            tiercel.run();
            awaitStacks();
        }
        awaitShop("ready");

        assertTheShopWorks();
        assertThat(census()).startsWith(before.get(0) + 5, before.get(1) + 1, before.get(2) + 5);
        stack("down", "shop", "--yes");
        assertThat(census()).isEqualTo(before);
    }

    @Test
    void aFailedScriptIsAFindingAndItsCorrectionReplacesOnlyItsServer() throws Exception {
        String sound = """
                heat_template_version: 2018-08-31
                resources:
                  db:
                    type: OS::Nova::Server
                    properties: &p {image: scripted, flavor: small, networks: [network: private], user_data: "#!/bin/sh\\ntouch own"}
                    metadata: {tiercel: {software: {sql: {provides: url, start: provide url hére→}}}}
                  app: {type: OS::Nova::Server, properties: *p, metadata: {tiercel: {software: {web: {needs: url, start: echo $url >~/url}}}}}
                """;
        Files.writeString(folder.resolve("t.yaml"), sound.replace("provide url hére→", "echo disk is full; exit 7"));
        assertThat(tiercel.command("stack", "up", "shop", "-t", "t.yaml").status())
                .isEqualTo(1);
        assertThat(tiercel.awaitOne("findings", "shop", "reason", "software-failed")
                        .toString())
                .contains("exited with 7", "app.web waits for url from db.sql", "disk is full");
        String app = idOf("app");

        Files.writeString(folder.resolve("t.yaml"), sound);
        assertThat(tiercel.command("stack", "up", "shop", "-t", "t.yaml").output())
                .contains("ITS DATA IS LOST", "nothing was changed");
        stack("up", "shop", "-t", "t.yaml", "--yes");

        assertThat(idOf("app")).isEqualTo(app);
        assertThat(Files.readString(onDisk("app", "url"))).isEqualTo("hére→\n");
        assertThat(onDisk("app", "own")).exists();
        stack("down", "shop", "--yes");
    }

    @Test
    void restartsOfZooKeeperAllThroughAnUpEndInTheSameStack() throws Exception {
        var loopback = new InstanceSpec(
                null, -1, -1, -1, true, -1, -1, -1, Map.of("clientPortAddress", "127.0.0.1"), "127.0.0.1");
        try (var zookeeper = new TestingServer(loopback, true)) {
            tiercel.stop();
            configure(settings + "zookeeper: {connect: '%s'}".formatted(zookeeper.getConnectString()));
            tiercel.run();
            awaitStacks();
            var before = census();

            stack("up", "shop", "-t", SHOP, "--parameter", "image=scripted", "--no-wait");
            // Each time it stays away until the cloud has moved on, so that answers come while nothing can be stored.
            awaitBegun(5);
            zookeeper.stop();
            await().atMost(Tiercel.PATIENCE).until(() -> census().get(2) > before.get(2));
            zookeeper.restart();
            awaitBegun(10);
            zookeeper.stop();
            await().atMost(Tiercel.PATIENCE)
                    .until(() -> !lab.guests().isEmpty()
                            && tiercel.get("/api/v1/stacks").statusCode() == 503);
            zookeeper.restart();
            awaitShop("ready");

            assertTheShopWorks();
            assertThat(census()).startsWith(before.get(0) + 5, before.get(1) + 1, before.get(2) + 5);
            stack("down", "shop", "--yes");
            assertThat(census()).isEqualTo(before);
        }
    }

    private void awaitBegun(int resources) {
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> shop().path("resources")
                                .valueStream()
                                .filter(one -> !one.get("state").asText().equals("pending"))
                                .count()
                        >= resources);
    }
}
