package org.tiercel.app.spot;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.JsonText;
import org.tiercel.core.BadInput;
import org.tiercel.core.spot.Tariff;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "cap",
        description = "Print the cap for a bid and a price. Needs no running Tiercel.",
        footer = "%n--min-price and --max-price are required. The price may lie outside them.")
final class CapCommand implements Callable<Integer> {
    @Mixin
    private TariffOptions options = new TariffOptions();

    @Option(
            names = "--price",
            required = true,
            paramLabel = "PRICE",
            converter = Converters.Amount.class,
            description = "The price of an hour now.")
    private BigDecimal price = BigDecimal.ZERO;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws BadInput {
        if (options.minPrice == null || options.maxPrice == null) {
            throw new BadInput("Give the flavor's range, as in --min-price 0.076 --max-price 0.084.");
        }
        double cap = options.tariff(options.minPrice, options.maxPrice).cap(options.bid, price);
        var out = requireNonNull(spec).commandLine().getOut();
        out.println(json ? JsonText.of(Map.of("cap", cap)) : Tariff.percent(cap) + "%");
        out.flush();
        return Exit.SUCCESS;
    }
}
