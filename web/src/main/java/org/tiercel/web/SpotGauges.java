package org.tiercel.web;

import io.prometheus.client.GaugeMetricFamily;
import java.util.EnumSet;
import java.util.List;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Tariff;

/** The spot market, as metrics. Only the flavors in the settings have series, so there are none while it is off. */
final class SpotGauges {
    private SpotGauges() {}

    static List<GaugeMetricFamily> of(Spot spot) {
        try {
            return of(spot.prices(), List.copyOf(spot.servers()));
        } catch (Steering.Refusal e) {
            return List.of();
        }
    }

    private static List<GaugeMetricFamily> of(List<Price> prices, List<SpotServer> all) {
        var label = List.of("flavor");
        var price = new GaugeMetricFamily("tiercel_spot_price", "The price of an hour.", label);
        var servers =
                new GaugeMetricFamily("tiercel_spot_servers", "Servers that have a bid.", List.of("flavor", "state"));
        var lowest =
                new GaugeMetricFamily("tiercel_spot_lowest_cap_ratio", "The lowest cap in force; 1 is none.", label);
        var yielded = new GaugeMetricFamily("tiercel_spot_yielded_vcpus", "The vCPUs that caps hold back.", label);
        for (Price each : prices) {
            var flavor = List.of(each.flavor());
            var own = all.stream()
                    .filter(server -> server.flavor().equals(each.flavor()))
                    .toList();
            price.addMetric(flavor, each.price().doubleValue());
            for (var state : EnumSet.complementOf(EnumSet.of(SpotServer.State.ENDED))) {
                long count =
                        own.stream().filter(server -> server.state() == state).count();
                servers.addMetric(List.of(each.flavor(), Words.of(state)), (double) count);
            }
            lowest.addMetric(
                    flavor, own.stream().mapToDouble(SpotServer::cap).min().orElse(Tariff.FULL) / Tariff.FULL);
            yielded.addMetric(
                    flavor,
                    own.stream()
                                    .mapToDouble(server -> server.vcpus() * (Tariff.FULL - server.cap()))
                                    .sum()
                            / Tariff.FULL);
        }
        return prices.isEmpty() ? List.of() : List.of(price, servers, lowest, yielded);
    }
}
