package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stacks on the real OpenStack, with guests that run their user data. */
@Tag("long")
@Tag("stacks")
class StacksTest extends OnTheLab {
    private static final Path ROOT = Path.of(System.getProperty("tiercel.root"));
    private static final String SHOP = ROOT.resolve("docs/examples/shop.yaml").toString();

    @BeforeEach
    void serve() throws Exception {
        lab.run("stacks", "up");
        afterwards(() -> lab.run("stacks", "down"));
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            configure("stacks: {gateway: {listen: '127.0.0.1:%d'}}\nrepairs: {default: auto}"
                    .formatted(free.getLocalPort()));
        }
        tiercel.run();
        awaitStacks();
    }

    private void awaitStacks() {
        await().atMost(Tiercel.PATIENCE)
                .until(() -> tiercel.get("/api/v1/stacks").statusCode() == 200);
    }

    private String stack(String... arguments) throws Exception {
        var result = tiercel.command(
                Stream.concat(Stream.of("stack"), Stream.of(arguments)).toArray(String[]::new));
        assertThat(result.status()).as(result.output() + tiercel.log()).isZero();
        return result.output();
    }

    private JsonNode shop() throws Exception {
        return Tiercel.JSON.readTree(tiercel.get("/api/v1/stacks/shop").body());
    }

    private void awaitShop(String state) {
        await().atMost(Duration.ofMinutes(4))
                .untilAsserted(() -> assertThat(shop().path("state").asText())
                        .as(shop().toString())
                        .isEqualTo(state));
    }

    private String idOf(String resource) throws Exception {
        return shop().get("resources")
                .valueStream()
                .filter(one -> one.get("name").asText().equals(resource))
                .findAny()
                .orElseThrow()
                .get("id")
                .asText();
    }

    private JsonNode server(String resource) throws Exception {
        return nova.call("GET", "/servers/" + idOf(resource), null).body().get("server");
    }

    private Path onDisk(String resource, String file) throws Exception {
        return lab.home().resolve("state/disks").resolve(idOf(resource)).resolve(file);
    }

    /** Servers, volumes, and then Neutron's. */
    private List<Integer> census() {
        return Stream.concat(
                        Stream.of(
                                nova.call("GET", "/servers", null).body().get("servers"),
                                volumes("").get("volumes")),
                        Stream.of("ports", "networks", "routers", "floatingips")
                                .map(list -> nova.callService("network 2.0", "GET", "/v2.0/" + list, null)
                                        .body()
                                        .get(list)))
                .map(JsonNode::size)
                .toList();
    }

    private JsonNode volumes(String path) {
        return nova.callService("volumev3 3.70", "GET", "/volumes" + path, null).body();
    }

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
            await().atMost(Tiercel.PATIENCE)
                    .until(() ->
                            shop().get("resources").findValues("id").stream().allMatch(JsonNode::isTextual));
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
            await().atMost(Duration.ofMinutes(3))
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> shop().get("resources")
                                    .valueStream()
                                    .filter(one -> !one.get("state").asText().equals("pending"))
                                    .count()
                            >= begun);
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

    @ParameterizedTest
    @CsvSource({
        "vm_with_cinder.yaml, key_name=lab image=tiny flavor=small, instance_networks",
        "servers_in_new_neutron_net.yaml, key_name=lab image=tiny flavor=small public_net=public private_net_name=inner private_net_cidr=10.9.0.0/24"
                + " private_net_gateway=10.9.0.1 private_net_pool_start=10.9.0.10 private_net_pool_end=10.9.0.20, server2_public_ip +203.0.113"
    })
    void othersTemplatesComeUpUnchanged(String name, String parameters, String output) throws Exception {
        Path file = ROOT.resolve("../shared/data/templates").resolve(name);
        assumeTrue(Files.exists(file), "the outside templates are not here");
        var before = census();

        assertThat(stack(Stream.concat(
                                Stream.of("up", "shop", "-t", file.toString()),
                                Stream.of(parameters.split(" ", -1)).map("--parameter="::concat))
                        .toArray(String[]::new)))
                .containsPattern(output);

        stack("down", "shop", "--yes");
        assertThat(census()).isEqualTo(before);
    }
}
