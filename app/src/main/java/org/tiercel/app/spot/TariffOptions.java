package org.tiercel.app.spot;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.spot.Tariff;
import picocli.CommandLine.Option;

/** The options that both calculations take. */
final class TariffOptions {
    @Option(
            names = "--bid",
            required = true,
            paramLabel = "PRICE",
            converter = Converters.Amount.class,
            description = "The most that the owner pays for an hour.")
    BigDecimal bid = BigDecimal.ZERO;

    @Option(
            names = "--min-price",
            paramLabel = "PRICE",
            converter = Converters.Amount.class,
            description = "The flavor's lowest price.")
    @Nullable
    BigDecimal minPrice;

    @Option(
            names = "--max-price",
            paramLabel = "PRICE",
            converter = Converters.Amount.class,
            description = "The flavor's highest price.")
    @Nullable
    BigDecimal maxPrice;

    @Option(
            names = "--min-cap",
            paramLabel = "PERCENT",
            converter = Converters.Cap.class,
            description = "The floor under the cap. Default: 10.")
    double minCap = Tariff.USUAL_MIN_CAP;

    /** The prices stand in for options that were not given. */
    Tariff tariff(BigDecimal lowest, BigDecimal highest) throws BadInput {
        var tariff = new Tariff(requireNonNullElse(minPrice, lowest), requireNonNullElse(maxPrice, highest), minCap);
        if (tariff.minPrice().compareTo(tariff.maxPrice()) > 0) {
            throw new BadInput(
                    "The prices would range from " + tariff.range() + ". --max-price must not be below --min-price.");
        }
        return tariff;
    }
}
