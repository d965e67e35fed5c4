package org.tiercel.spot.prices;

import static org.tiercel.openstack.PlainCalls.Api.COMPUTE;
import static org.tiercel.openstack.PlainCalls.Api.PLACEMENT;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.spot.Tariff;
import org.tiercel.openstack.PlainCalls;

/** Prices by the share of vCPUs that the scheduler could still give out. A host that is down or disabled has none. */
public final class CapacityFeed implements Feed {
    private static final Duration REMEMBER = Duration.ofHours(1);

    private record Size(long vcpus, Instant readAt) {}

    private final PlainCalls calls;
    private final Scarcity scarcity;
    private final Map<String, Tariff> tariffs;

    /** Of the hosts that Placement offers for nothing: those that are full, and those that share out no vCPUs. */
    private final Map<String, Size> sizes = new HashMap<>();

    public CapacityFeed(PlainCalls calls, Scarcity scarcity, Map<String, Tariff> tariffs) {
        this.calls = calls;
        this.scarcity = scarcity;
        this.tariffs = tariffs;
    }

    @Override
    public Duration every() {
        return scarcity.every();
    }

    @Override
    public Optional<Map<String, BigDecimal>> read(Instant now) throws CloudException {
        double free = percentFree(now);
        var prices = new TreeMap<String, BigDecimal>();
        tariffs.forEach((flavor, tariff) -> prices.put(flavor, scarcity.price(tariff, free)));
        return Optional.of(prices);
    }

    private double percentFree(Instant now) throws CloudException {
        sizes.values().removeIf(size -> size.readAt().plus(REMEMBER).isBefore(now));
        JsonNode offered =
                calls.get(PLACEMENT, "/allocation_candidates?resources=VCPU:1").path("provider_summaries");
        long total = 0;
        long free = 0;
        int known = 0;
        int up = 0;
        for (JsonNode host : calls.list(COMPUTE, "/os-hypervisors", "hypervisors")) {
            known++;
            up += host.path("state").asText().equals("up") ? 1 : 0;
            if (host.path("state").asText().equals("up")
                    && host.path("status").asText().equals("enabled")) {
                // Nova gives a hypervisor and its resource provider the same id.
                String id = host.path("id").asText();
                JsonNode vcpus = offered.path(id).at("/resources/VCPU");
                long capacity = vcpus.isObject() ? vcpus.path("capacity").asLong() : size(id, now);
                total += capacity;
                free += vcpus.isObject() ? capacity - vcpus.path("used").asLong() : 0;
            }
        }
        // A stalled conductor or broker makes healthy computes look down, and would raise the price for everyone.
        if (total == 0 || up * 2 < known) {
            throw new CloudException(
                    CloudException.Outcome.UNKNOWN,
                    total == 0
                            ? "no compute that is up and enabled has vCPUs"
                            : "Nova calls most computes down, which says nothing of their capacity");
        }
        return 100.0 * free / total;
    }

    private long size(String provider, Instant now) throws CloudException {
        Size size = sizes.get(provider);
        if (size == null) {
            long vcpus = calls.find(PLACEMENT, "/resource_providers/" + PlainCalls.escape(provider) + "/inventories")
                    .map(answer -> answer.at("/inventories/VCPU"))
                    .map(stock -> (long) ((stock.path("total").asLong()
                                    - stock.path("reserved").asLong())
                            * stock.path("allocation_ratio").asDouble()))
                    .orElse(0L);
            size = new Size(vcpus, now);
            sizes.put(provider, size);
        }
        return size.vcpus();
    }
}
