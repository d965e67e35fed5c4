package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Prices from Placement's own figures. */
@Tag("long")
@Tag("spot")
class SpotCapacityTest extends WithSpot {
    @Override
    String spotSettings() {
        return "capacity: {plenty: 90%, scarce: 10%, every: 1s}\n";
    }

    /** An allocation of nobody's stands for the servers that fill a host. */
    @Test
    void aSpotServerYieldsAsHostsFillAndGo() throws Exception {
        String id = busy("compute-1");
        bid(id, "0.077");
        awaitPrice("0.076");

        fill("compute-2");
        awaitPrice("0.078"); // Two thirds are free.
        awaitShare(id, 88.9);

        String service = "/os-services/" + nova.compute("compute-3").path("id").asText();
        afterwards(() -> nova.readmit("compute-3"));
        nova.call("PUT", service, "{\"status\": \"disabled\"}");
        awaitPrice("0.08"); // A half.
        awaitShare(id, 66.7);

        undoFaults();
        awaitShare(id, 100);
    }

    private void fill(String host) {
        String provider = nova.placement("GET", "/resource_providers?name=" + host)
                .body()
                .at("/resource_providers/0/uuid")
                .asText();
        String path = "/resource_providers/" + provider + "/inventories/VCPU";
        var stock = nova.placement("GET", path).body();
        int total = stock.path("total").asInt();
        for (int share = 0; share < stock.path("allocation_ratio").asInt(); share++) {
            String consumer = "/allocations/" + UUID.randomUUID();
            afterwards(() -> nova.placement("DELETE", consumer));
            var reply = nova.callService("placement 1.28", "PUT", consumer, """
                    {"allocations": {"%s": {"resources": {"VCPU": %d}}},
                     "consumer_generation": null, "project_id": "filler", "user_id": "filler"}
                    """.formatted(provider, total));
            assertThat(reply.status()).as("%s", reply.body()).isEqualTo(204);
        }
    }

    private void awaitPrice(String price) {
        soon().untilAsserted(() ->
                assertThat(texts(tiercel.list("spot/prices"), "/price")).containsExactly(price));
    }
}
