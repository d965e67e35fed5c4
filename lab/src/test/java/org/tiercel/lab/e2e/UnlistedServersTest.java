package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Servers that exist and are missing from Nova's list, so that all they own looks leaked. */
@Tag("long")
@Tag("quiet")
class UnlistedServersTest extends OnTheLab {
    private final Leftovers left = new Leftovers(this);
    private final List<String> servers = new ArrayList<>();
    private final List<String> ports = new ArrayList<>();

    @BeforeEach
    void bootWhileTiercelWatches() throws Exception {
        configure("repairs: {default: auto}\naudit: {every: 3s}");
        tiercel.run();
        for (String host : List.of("compute-1", "compute-2")) {
            servers.add(active("web", host));
            ports.addAll(left.portsOf(servers.get(servers.size() - 1)));
        }
    }

    @Test
    void leavesWhatASoftDeletedServerOwns() throws Exception {
        Files.writeString(
                lab.home().resolve("etc/nova-db.conf"),
                "[DEFAULT]\nreclaim_instance_interval = 3600\n",
                StandardOpenOption.APPEND);
        afterwards(() -> {
            lab.run("up"); // Which writes the settings anew.
            lab.run("restart", "nova-api");
        });
        lab.run("restart", "nova-api");
        awaitNoOpenFinding();
        String id = servers.get(0);

        nova.delete(id);
        awaitState(id, "SOFT_DELETED");
        assertLeftAlone();

        assertThat(nova.act(id, "{\"restore\": null}")).isEqualTo(202);
        awaitState(id, "ACTIVE");
        assertThat(left.portsOf(id)).isNotEmpty().isSubsetOf(ports);
    }

    @Test
    void leavesWhatAListingThatFailedHalfwayDidNotReach() throws Exception {
        door.breakListings(true);
        awaitBlindSpot();
        assertLeftAlone();

        door.breakListings(false);
        awaitNoOpenFinding();
    }

    @Test
    void leavesTheServersOfACellThatIsDown() throws Exception {
        afterwards(() -> lab.run("cell", "up"));
        lab.run("cell", "down");
        assertThat(nova.call("GET", "/servers/detail?limit=1000&name=web", null)
                        .body()
                        .path("servers"))
                .as("Nova leaves them out without a word")
                .isEmpty();
        awaitBlindSpot();
        assertLeftAlone();

        lab.run("cell", "up");
        awaitNoOpenFinding();
    }

    private void awaitBlindSpot() {
        await().atMost(Tiercel.PATIENCE)
                .until(() ->
                        !tiercel.list("findings?state=open&kind=blind-spot").isEmpty());
    }

    /** For longer than a change takes to settle and then be read twice. */
    private void assertLeftAlone() throws Exception {
        assertQuietFor(Duration.ofSeconds(40));
        assertThat(WithSpies.texts(tiercel.list("findings"), "/kind")).isSubsetOf("blind-spot");
        assertThat(left.ports()).containsAll(ports);
        assertThat(servers).allMatch(nova::hasAllocation);
    }
}
