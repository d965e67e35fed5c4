package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;

/** The same, with a spot price for the flavor {@code small}. A guest's share of a core is read from the kernel. */
abstract class WithSpot extends WithSpies {
    private static final Duration WINDOW = Duration.ofSeconds(1);

    Hooks owners;

    /** More lines under {@code spot}. */
    abstract String spotSettings() throws IOException;

    @Override
    boolean hasNetwork() {
        return false;
    }

    @Override
    String settings() throws IOException {
        closeOwners();
        owners = new Hooks();
        return """
                spot:
                  flavors: {small: {min-price: 0.076, max-price: 0.084}}
                  look-every: 1s
                  webhooks: [{url: "%s"}]
                """.formatted(owners.url()) + spotSettings().indent(2);
    }

    @AfterAll
    void closeOwners() {
        if (owners != null) {
            owners.close();
        }
    }

    static ConditionFactory soon() {
        return await().atMost(Tiercel.PATIENCE).pollInterval(Duration.ofMillis(200));
    }

    /** A server whose guest spins, in a control group of its own. */
    String busy(String host) throws IOException {
        String id = active("busy-1", host);
        assumeTrue(
                Files.readString(Path.of("/proc/" + pid(id) + "/cgroup")).contains("tiercel-lab"),
                "A busy guest gets its control group only from root, on a kernel with the cpu controller.");
        return id;
    }

    /** Returns once Tiercel has seen it. */
    void bid(String id, String bid) {
        nova.setMetadata(id, "tiercel:bid", bid);
        soon().until(() -> !spot(id).isMissingNode());
    }

    /** Returns the price as Tiercel has stored it. */
    JsonNode price(String price) throws Exception {
        var result = tiercel.command("spot", "price", "small", price, "--yes", "--json");
        assertThat(result.status()).as(result.output()).isZero();
        return Tiercel.JSON.readTree(result.output());
    }

    JsonNode spot(String id) throws Exception {
        return tiercel.list("spot/servers").stream()
                .filter(server -> server.path("id").asText().equals(id))
                .findAny()
                .orElse(Tiercel.JSON.missingNode());
    }

    JsonNode metadata(String id) {
        return nova.call("GET", "/servers/" + id + "/metadata", null).body().path("metadata");
    }

    /** Each as its type and its cap. */
    List<String> news(String id) {
        return owners.received().stream()
                .map(Hooks.Hook::body)
                .filter(body -> body.at("/data/id").asText().equals(id))
                .map(body ->
                        body.path("type").asText() + " " + body.at("/data/cap").asText())
                .toList();
    }

    void awaitShare(String id, double percent) {
        soon().ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> assertThat(share(id)).as("%% of a core").isCloseTo(percent, within(5.0)));
    }

    /** The wait is the measurement. */
    private double share(String id) throws IOException, InterruptedException {
        Path stat = Path.of("/proc/" + pid(id) + "/schedstat");
        long began = System.nanoTime();
        long before = Long.parseLong(Files.readString(stat).split(" ", -1)[0]);
        Thread.sleep(WINDOW.toMillis());
        long after = Long.parseLong(Files.readString(stat).split(" ", -1)[0]);
        return 100.0 * (after - before) / (System.nanoTime() - began);
    }

    private String pid(String id) throws IOException {
        String host = nova.call("GET", "/servers/" + id, null)
                .body()
                .at("/server/OS-EXT-SRV-ATTR:host")
                .asText();
        return Files.readString(lab.home().resolve("state/guests/" + host + "/" + id))
                .strip();
    }
}
