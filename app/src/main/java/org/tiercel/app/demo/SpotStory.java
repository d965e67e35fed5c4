package org.tiercel.app.demo;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Worker;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Spot;
import org.tiercel.simulator.SimulatedCloud;

/** The demo's spot server, and an operator who moves its price until a visitor sets one. */
final class SpotStory implements Worker.Job {
    static final String SETTINGS = "spot: {flavors: {small: {min-price: 0.076, max-price: 0.084}}, look-every: 2s}";
    static final Duration EVERY = Duration.ofSeconds(30);

    private static final String FLAVOR = "small";
    private static final List<String> PRICES = List.of("0.081", "0.084", "0.078", "0.076");

    private final Spot spot;
    private final Narrator narrator;
    private @Nullable Instant lastSet;
    private int turn;

    SpotStory(SimulatedCloud cloud, Spot spot, Narrator narrator) throws InterruptedException {
        this.spot = spot;
        this.narrator = narrator;
        String id = cloud.boot("render-1", "compute-" + Fleet.COMPUTES, "analytics");
        Script.until(() -> cloud.describe(id).equals("ACTIVE"));
        cloud.setMetadata(id, Map.of("tiercel:bid", "0.077"));
    }

    @Override
    public void run() throws Refusal {
        Price standing = spot.prices().get(0);
        if (lastSet == null || lastSet.equals(standing.since())) {
            lastSet = spot.setPrice(FLAVOR, new BigDecimal(PRICES.get(turn++ % PRICES.size())))
                    .since();
            if (turn == 1) {
                narrator.say("spot", "render-1 bids 0.077 and the price is 0.081, so it is slowed and not ended");
            }
        }
    }
}
