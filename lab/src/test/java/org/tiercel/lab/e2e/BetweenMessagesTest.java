package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crashes between two messages of a request, which only a drill can aim at. */
@Tag("long")
@Tag("drill")
class BetweenMessagesTest extends WithSpies {
    @Override
    boolean hasNetwork() {
        return false;
    }

    @Override
    String settings() {
        return "audit: {every: 30s}";
    }

    @Test
    void eachIsMended(@TempDir Path own) throws Exception {
        Files.writeString(own.resolve("drill.yaml"), lab.run("proxies", "settings"));
        Plans.write(own, "stop", "sender-crash", 5, "nova-api|mariadb|sql|INSERT instance_actions|mariadb");
        Plans.write(own, "resize", "sender-crash", 5, "nova-api|rabbitmq|cast|conductor migrate_server|nova-conductor");
        Plans.write(
                own,
                "resize",
                "receiver-crash",
                5,
                "nova-compute|neutron-server|rest|GET /v2.0/networks|neutron-server");
        Plans.write(own, "attach", "sender-crash", 5, "cinder-api|mariadb|sql|UPDATE volume_attachment|mariadb");

        try (var drill = new Tiercel(own, lab.environment())) {
            drill.launch("drill", "run", "--consent=lab", "--with-tiercel", "--url=" + tiercel.url());
            await().atMost(Duration.ofMinutes(20)).until(() -> !drill.isAlive());
            assertThat(drill.log().lines())
                    .as(drill.log())
                    .filteredOn(line -> line.contains("held; the server is ACTIVE"))
                    .hasSize(4);
        }
        var verified = repairs().stream()
                .filter(repair -> repair.path("state").asText().equals("verified"))
                .toList();
        // The lab kills its services to point them at the proxies.
        assertThat(texts(verified, "/kind"))
                .filteredOn(kind -> !kind.matches("restart-service|.*able-compute"))
                .containsExactlyInAnyOrder("abandon-request", "abandon-request", "match-guest", "release-attachment");
    }
}
