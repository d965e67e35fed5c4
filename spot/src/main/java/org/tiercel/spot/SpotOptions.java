package org.tiercel.spot;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.prices.Scarcity;

/**
 * How the market runs.
 *
 * @param flavors by name; none turns the feature off
 * @param file where that is the source
 * @param lookEvery how often Nova is asked for the servers that have changed
 * @param lapseAfter for how long a spy holds a cap that is not renewed
 */
public record SpotOptions(
        Map<String, Tariff> flavors,
        Price.Source source,
        @Nullable Path file,
        Scarcity scarcity,
        Duration lookEvery,
        Duration lapseAfter) {
    public static final SpotOptions OFF = new SpotOptions(
            Map.of(), Price.Source.API, null, Scarcity.DEFAULT, Duration.ofSeconds(10), Duration.ofMinutes(2));

    public boolean isOn() {
        return !flavors.isEmpty();
    }
}
