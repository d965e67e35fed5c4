package org.tiercel.spot.prices;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.spot.Amounts;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Tariff;

/** The price of each flavor, as its topic has it. Safe for many threads. */
public final class PriceBoard {
    private static final int ECHO_MILLIS = 2000;

    /** Longer than any outage that is charged. */
    private static final Duration REMEMBERED = Duration.ofHours(2);

    private final Map<String, Tariff> tariffs;
    private final Price.Source source;
    private final Outlet<Price> outlet;
    private final InstantSource clock;
    private final Map<String, Price> stored = new ConcurrentHashMap<>();
    private final Map<String, NavigableMap<Instant, BigDecimal>> steps = new ConcurrentHashMap<>();

    public PriceBoard(Map<String, Tariff> tariffs, Price.Source source, Outlet<Price> outlet, InstantSource clock) {
        this.tariffs = tariffs;
        this.source = source;
        this.outlet = outlet;
        this.clock = clock;
    }

    /** Takes a record of the topic. */
    public void accept(String flavor, @Nullable Price price) {
        Tariff tariff = tariffs.get(flavor);
        Instant since = price == null ? null : price.since();
        if (tariff == null || price == null || since == null || price.source() != source) {
            steps.remove(flavor);
        } else {
            var known = steps.computeIfAbsent(flavor, name -> new ConcurrentSkipListMap<>());
            Instant second = since.truncatedTo(SECONDS);
            known.put(second, tariff.clamp(price.price()));
            // The latest record stands, even if it comes from a member whose clock is behind.
            known.tailMap(second, false).clear();
            known.headMap(requireNonNullElse(known.floorKey(second.minus(REMEMBERED)), Instant.MIN))
                    .clear();
        }
        stored.compute(flavor, (name, old) -> price);
    }

    /** A priced flavor's recent prices, by the second from which each stood. Kafka may have compacted the first away. */
    public NavigableMap<Instant, BigDecimal> steps(String flavor) {
        var known = steps.get(flavor);
        return known == null
                ? new TreeMap<>(Map.of(
                        Instant.EPOCH, requireNonNull(tariffs.get(flavor)).minPrice()))
                : Collections.unmodifiableNavigableMap(known);
    }

    /** In the order of their names. */
    public Map<String, Price> byFlavor() {
        var prices = new TreeMap<String, Price>();
        tariffs.keySet().forEach(flavor -> prices.put(flavor, of(flavor)));
        return prices;
    }

    Optional<Price> find(String flavor) {
        return tariffs.containsKey(flavor) ? Optional.of(of(flavor)) : Optional.empty();
    }

    /** The settings may have changed since the price was stored. */
    private Price of(String flavor) {
        Tariff tariff = requireNonNull(tariffs.get(flavor));
        Price last = stored.get(flavor);
        return last == null || last.source() != source
                ? new Price(flavor, tariff.minPrice(), null, source, tariff)
                : new Price(flavor, tariff.clamp(last.price()), last.since(), source, tariff);
    }

    /** For an operator. */
    public Price set(String flavor, BigDecimal price) throws Refusal {
        Tariff tariff = tariffs.get(flavor);
        if (tariffs.isEmpty()) {
            throw new Refusal(Refusal.Why.WRONG_STATE, "spot servers are off: the settings have no spot.flavors");
        }
        if (tariff == null) {
            throw new Refusal(
                    Refusal.Why.NOT_FOUND,
                    "the flavor '%s' has no spot price. These have: %s"
                            .formatted(
                                    Words.shorten(flavor, 60),
                                    String.join(", ", byFlavor().keySet())));
        }
        if (source != Price.Source.API) {
            throw new Refusal(Refusal.Why.WRONG_STATE, "prices cannot be set while spot.source is " + Words.of(source));
        }
        if (!tariff.allows(price)) {
            throw new Refusal(Refusal.Why.BAD_INPUT, "the price of " + flavor + " must be from " + tariff.range());
        }
        try {
            return publish(flavor, price);
        } catch (IOException e) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "the price may not have been set: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal(Refusal.Why.UNAVAILABLE, "the price may not have been set: Tiercel is stopping");
        }
    }

    /** Returns once the topic has given it back, or has taken long to. */
    Price publish(String flavor, BigDecimal price) throws IOException, InterruptedException {
        Price last = of(flavor);
        if (last.since() != null && last.price().compareTo(price) == 0) {
            return last;
        }
        var next = new Price(flavor, Amounts.plain(price), clock.instant(), source, last.tariff());
        outlet.publish(List.of(next));
        for (int waited = 0; waited < ECHO_MILLIS && of(flavor).equals(last); waited += 5) {
            Thread.sleep(5);
        }
        return next;
    }
}
