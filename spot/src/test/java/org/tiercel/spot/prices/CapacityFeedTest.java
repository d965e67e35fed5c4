package org.tiercel.spot.prices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.bus.Json;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;

class CapacityFeedTest implements PlainCalls {
    private final List<JsonNode> hypervisors = new ArrayList<>();
    private final ObjectNode candidates = Json.MAPPER.createObjectNode();
    private final Map<String, JsonNode> inventories = new HashMap<>();

    @ParameterizedTest
    @CsvSource({"0, 0.076", "50, 0.076", "55, 0.077", "70, 0.08", "90, 0.084", "100, 0.084"})
    void thePriceRisesAsVcpusAreUsedUp(int used, String price) throws CloudException {
        host("a", 100, used);

        assertThat(price()).isEqualTo(price);
    }

    @Test
    void aFullHostCountsAndOneThatIsDownDisabledOrPinnedDoesNot() throws CloudException {
        host("full", 100, 100);
        host("spare", 100, 40);
        host("down", 100, 0).put("state", "down");
        host("disabled", 100, 0).put("status", "disabled");
        host("pinned", 0, 0);

        assertThat(price()).isEqualTo("0.08");
    }

    @Test
    void whenMostComputesSeemDownThereIsNoPrice() {
        host("a", 100, 95);
        host("b", 100, 0).put("state", "down");
        host("c", 100, 0).put("state", "down");

        assertThatThrownBy(this::price).hasMessageContaining("most computes down");
    }

    private String price() throws CloudException {
        return new CapacityFeed(this, Scarcity.DEFAULT, PricerTest.TARIFFS)
                .read(Instant.EPOCH)
                .orElseThrow()
                .get("small")
                .toPlainString();
    }

    private ObjectNode host(String id, int capacity, int used) {
        if (used < capacity) {
            candidates
                    .withObject("/provider_summaries/" + id + "/resources/VCPU")
                    .put("capacity", capacity)
                    .put("used", used);
        }
        var stock = Json.MAPPER.createObjectNode();
        stock.withObject(capacity == 0 ? "/inventories/PCPU" : "/inventories/VCPU")
                .put("total", 27)
                .put("reserved", 2)
                .put("allocation_ratio", 4.0);
        inventories.put("/resource_providers/" + id + "/inventories", stock);
        var row =
                Json.MAPPER.createObjectNode().put("id", id).put("state", "up").put("status", "enabled");
        hypervisors.add(row);
        return row;
    }

    @Override
    public JsonNode get(Api api, String path) {
        return candidates;
    }

    @Override
    public Optional<JsonNode> find(Api api, String path) {
        return Optional.ofNullable(inventories.get(path));
    }

    @Override
    public List<JsonNode> list(Api api, String path, String key) {
        return hypervisors;
    }

    @Override
    public String projectId() {
        throw new AssertionError();
    }

    @Override
    public JsonNode send(Api api, String method, String path, JsonNode body) {
        throw new AssertionError("a feed only reads");
    }
}
