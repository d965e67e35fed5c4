package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The lab with what stacks need, and a Tiercel with a gateway. The stack is called shop. */
abstract class WithStacks extends OnTheLab {
    static final Path ROOT = Path.of(System.getProperty("tiercel.root"));

    String settings;

    @BeforeEach
    void serve() throws Exception {
        lab.run("stacks", "up");
        afterwards(() -> lab.run("stacks", "down"));
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            settings = "stacks: {gateway: {listen: '127.0.0.1:%d'}}\nrepairs: {default: auto}\n"
                    .formatted(free.getLocalPort());
        }
        configure(settings);
        tiercel.run();
        awaitStacks();
    }

    /** So that a test that fails leaves no servers for the next. */
    @AfterEach
    void takeTheShopDown() throws Exception {
        if (tiercel != null) {
            tiercel.command("stack", "down", "shop", "--yes", "--timeout", "30");
        }
    }

    void awaitStacks() {
        await().atMost(Tiercel.PATIENCE)
                .until(() -> tiercel.get("/api/v1/stacks").statusCode() == 200);
    }

    String stack(String... arguments) throws Exception {
        var result = tiercel.command(
                Stream.concat(Stream.of("stack"), Stream.of(arguments)).toArray(String[]::new));
        assertThat(result.status()).as(result.output() + tiercel.log()).isZero();
        return result.output();
    }

    JsonNode shop() throws Exception {
        return Tiercel.JSON.readTree(tiercel.get("/api/v1/stacks/shop").body());
    }

    void awaitShop(String state) {
        await().atMost(Duration.ofMinutes(4))
                .untilAsserted(() -> assertThat(shop().path("state").asText())
                        .as(shop().toString())
                        .isEqualTo(state));
    }

    String idOf(String resource) throws Exception {
        return shop().get("resources")
                .valueStream()
                .filter(one -> one.get("name").asText().equals(resource))
                .findAny()
                .orElseThrow()
                .get("id")
                .asText();
    }

    JsonNode server(String resource) throws Exception {
        return nova.call("GET", "/servers/" + idOf(resource), null).body().get("server");
    }

    Path onDisk(String resource, String file) throws Exception {
        return lab.home().resolve("state/disks").resolve(idOf(resource)).resolve(file);
    }

    /** Servers, volumes, and then Neutron's. */
    List<Integer> census() {
        return Stream.concat(
                        Stream.of(
                                nova.call("GET", "/servers", null).body().get("servers"),
                                volumes("").get("volumes")),
                        Stream.of("ports", "networks", "routers", "floatingips", "security-groups")
                                .map(list -> neutron(list).get(list.replace('-', '_'))))
                .map(JsonNode::size)
                .toList();
    }

    JsonNode volumes(String path) {
        return nova.callService("volumev3 3.70", "GET", "/volumes" + path, null).body();
    }

    JsonNode neutron(String path) {
        return nova.callService("network 2.0", "GET", "/v2.0/" + path, null).body();
    }

    String openstack(String line) {
        return lab.type("openstack " + line).strip();
    }
}
