package org.tiercel.app.settings;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.spot.Amounts;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.SpotOptions;
import org.tiercel.spot.prices.Scarcity;

/** Reads {@code spot}. */
public final class SpotSettings {
    private static final Duration LEAST_LAPSE = Duration.ofSeconds(8);
    private static final Duration LEAST_PAUSE = Duration.ofSeconds(1);

    private SpotSettings() {}

    static Settings.Spot read(Section spot, Path baseDir) {
        Map<String, Tariff> flavors = flavors(spot);
        Optional<Path> file = spot.value("file", text -> Values.path(text, baseDir));
        var source = spot.value("source", text -> Values.constant(text, Price.Source.class))
                .orElse(
                        spot.has("file")
                                ? Price.Source.FILE
                                : spot.has("capacity") ? Price.Source.CAPACITY : Price.Source.API);
        if (source == Price.Source.FILE) {
            spot.require("file", "Name the file of prices.");
        }
        for (var other : Price.Source.values()) {
            if (other != source && other != Price.Source.API && spot.has(Words.of(other))) {
                spot.problem(Words.of(other), "is not used while the source is " + Words.of(source) + ". Remove it.");
            }
        }
        var options = new SpotOptions(
                flavors,
                source,
                file.orElse(null),
                scarcity(spot.section("capacity")),
                spot.value("look-every", text -> atLeast(text, LEAST_PAUSE)).orElse(SpotOptions.OFF.lookEvery()),
                spot.value("lapse-after", text -> atLeast(text, LEAST_LAPSE)).orElse(SpotOptions.OFF.lapseAfter()));
        return new Settings.Spot(options, WebhookSettings.ofOwners(spot.sections("webhooks"), baseDir));
    }

    private static Map<String, Tariff> flavors(Section spot) {
        var flavors = new TreeMap<String, Tariff>();
        var sections = spot.named("flavors", SpotSettings::flavorName);
        if (!spot.isEmpty() && sections.isEmpty()) {
            spot.problem("flavors", "names no flavor. Give one a min-price and a max-price, or remove spot.");
        }
        sections.forEach((name, flavor) -> {
            flavor.require("min-price", "Give the lowest price of an hour.");
            flavor.require("max-price", "Give the highest price of an hour.");
            var least = flavor.value("min-price", SpotSettings::amount);
            var most = flavor.value("max-price", SpotSettings::amount);
            double floor = flavor.value("min-cap", SpotSettings::cap).orElse(Tariff.USUAL_MIN_CAP);
            if (least.isPresent() && most.isPresent()) {
                if (least.get().compareTo(most.get()) > 0) {
                    flavor.problem("max-price", "is below min-price.");
                }
                flavors.put(name, new Tariff(least.get(), most.get(), floor));
            }
        });
        return Collections.unmodifiableMap(flavors);
    }

    private static Scarcity scarcity(Section capacity) {
        var usual = Scarcity.DEFAULT;
        double plenty = capacity.value("plenty", text -> percent(text, 0)).orElse(usual.plenty());
        double scarce = capacity.value("scarce", text -> percent(text, 0)).orElse(usual.scarce());
        if (plenty <= scarce) {
            capacity.problem(
                    capacity.has("plenty") ? "plenty" : "scarce",
                    "leaves no room: plenty is %s%%, and must be above scarce, which is %s%%."
                            .formatted(Tariff.percent(plenty), Tariff.percent(scarce)));
        }
        return new Scarcity(
                plenty,
                scarce,
                capacity.value("every", text -> atLeast(text, LEAST_PAUSE)).orElse(usual.every()));
    }

    private static String flavorName(String text) throws BadInput {
        if (text.isBlank() || text.length() > 255 || !Words.printable(text).equals(text)) {
            throw new BadInput("must have flavors' names as its keys.");
        }
        return text;
    }

    /** @throws BadInput with the rest of a sentence that begins with the value's name */
    public static BigDecimal amount(String text) throws BadInput {
        return Amounts.parse(text).orElseThrow(() -> Values.wrong(text, Amounts.RULE + "."));
    }

    /** @throws BadInput as {@link #amount} does */
    public static double cap(String text) throws BadInput {
        return percent(text, 1);
    }

    /** 0.5 is refused, since it may mean a half. */
    private static double percent(String text, int least) throws BadInput {
        double percent = text.matches("\\d{1,3}(\\.\\d0*)? ?%?") ? Double.parseDouble(text.replace("%", "")) : -1;
        if (percent < least || percent > Tariff.FULL || (percent > 0 && percent < 1)) {
            throw Values.wrong(text, "must be a percentage from " + least + " to 100, such as 10 or 12.5.");
        }
        return percent;
    }

    private static Duration atLeast(String text, Duration least) throws BadInput {
        Duration duration = Values.duration(text);
        if (duration.compareTo(least) < 0 || duration.toDays() > 0) {
            throw Values.wrong(text, "must be at least " + least.toSeconds() + "s, and less than a day.");
        }
        return duration;
    }
}
