package org.tiercel.spot.prices;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.spot.Tariff;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.spot.history.PriceFile;
import org.tiercel.spot.history.Quote;
import org.tiercel.spot.history.Series;

/** Prices from a file, each from its time on if it has one. A file with any fault is refused whole. */
public final class FileFeed implements Feed {
    private final Path file;
    private final Map<String, Tariff> tariffs;
    private byte @Nullable [] last;
    private @Nullable Map<String, Series> schedules;
    private @Nullable String fault;

    public FileFeed(Path file, Map<String, Tariff> tariffs) {
        this.file = file;
        this.tariffs = tariffs;
    }

    @Override
    public Duration every() {
        return Duration.ofMillis(200);
    }

    /** A file counts once it has read the same twice: 0.08 may be half of 0.081. */
    @Override
    public Optional<Map<String, BigDecimal>> read(Instant now) throws BadInput {
        byte[] bytes = TextFile.bytes(file);
        if (!Arrays.equals(bytes, last)) {
            last = bytes;
            schedules = null;
            fault = null;
            return Optional.empty();
        }
        if (schedules == null && fault == null) {
            try {
                schedules = schedules(bytes);
            } catch (BadInput e) {
                fault = e.getMessage();
            }
        }
        if (schedules == null) {
            throw new BadInput(requireNonNull(fault));
        }
        var prices = new TreeMap<String, BigDecimal>();
        for (var flavor : tariffs.entrySet()) {
            BigDecimal price = requireNonNull(schedules.get(flavor.getKey())).at(now);
            prices.put(
                    flavor.getKey(), requireNonNullElse(price, flavor.getValue().minPrice()));
        }
        return Optional.of(prices);
    }

    /** For checking the settings. */
    public void check() throws BadInput {
        schedules(TextFile.bytes(file));
    }

    private Map<String, Series> schedules(byte[] bytes) throws BadInput {
        List<Quote> quotes = PriceFile.parse(file.toString(), bytes, null);
        for (Quote quote : quotes) {
            if (!quote.others().isEmpty()) {
                throw quote.unknown(quote.others().keySet().iterator().next());
            }
            if (tariffs.keySet().stream().noneMatch(flavor -> isFor(quote, flavor))) {
                throw quote.wrong("it names none of the flavors that have a spot price: "
                        + String.join(", ", new TreeSet<>(tariffs.keySet())));
            }
        }
        var result = new HashMap<String, Series>();
        for (var flavor : tariffs.entrySet()) {
            var own = quotes.stream()
                    .filter(quote -> isFor(quote, flavor.getKey()))
                    .toList();
            for (Quote quote : own) {
                if (!flavor.getValue().allows(quote.price())) {
                    throw quote.wrong("the price of %s must be from %s"
                            .formatted(flavor.getKey(), flavor.getValue().range()));
                }
            }
            result.put(flavor.getKey(), Series.of(own));
        }
        return result;
    }

    private static boolean isFor(Quote quote, String flavor) {
        return quote.labels().isEmpty() || quote.has(flavor);
    }
}
