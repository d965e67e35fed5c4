package org.tiercel.app.spot;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.JsonText;
import org.tiercel.app.OutputFile;
import org.tiercel.app.settings.Values;
import org.tiercel.core.BadInput;
import org.tiercel.spot.history.Moments;
import org.tiercel.spot.history.PriceFile;
import org.tiercel.spot.history.Series;
import org.tiercel.spot.simulation.Plot;
import org.tiercel.spot.simulation.Run;
import org.tiercel.spot.simulation.Scenario;
import org.tiercel.web.Page;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "simulate",
        description = "Play a job against a price history: ended when outbid, with and without checkpoints, or capped."
                + " Needs no running Tiercel.",
        footer = "%nThe range of prices is the history's own, unless it is given.")
final class SimulateCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "CSV, or the JSON of AWS's describe-spot-price-history.")
    private Path file = Path.of("");

    @Mixin
    private TariffOptions options = new TariffOptions();

    @Option(
            names = "--only",
            paramLabel = "WORD",
            description = "Take the rows of this flavor, zone or product. May be repeated.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--dates",
            paramLabel = "ORDER",
            description = "day-first or month-first, for dates such as 01/02/2026 where the file does not show it.")
    private @Nullable String dates;

    @Option(
            names = "--start",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "When the job is submitted. Default: at the first price.")
    private @Nullable Instant start;

    @Option(
            names = "--work",
            paramLabel = "DURATION",
            converter = Converters.Length.class,
            description = "How long the job takes at full speed. Default: 8h.")
    private Duration work = Duration.ofHours(8);

    @Option(
            names = "--checkpoint-every",
            paramLabel = "DURATION",
            converter = Converters.Length.class,
            description = "The work between checkpoints. Default: 1h.")
    private Duration checkpointEvery = Duration.ofHours(1);

    @Option(
            names = "--checkpoint-takes",
            paramLabel = "DURATION",
            converter = Converters.Length.class,
            description = "The time for one. Default: 5m.")
    private Duration checkpointTakes = Duration.ofMinutes(5);

    @Option(
            names = "--restart-takes",
            paramLabel = "DURATION",
            converter = Converters.Length.class,
            description = "The time to get back to work after being ended. Default: 10m.")
    private Duration restartTakes = Duration.ofMinutes(10);

    @Option(
            names = "--billing",
            paramLabel = "UNIT",
            description = "second, or hour: each that is begun, unless the provider cuts it short. Default: second.")
    private String billing = "second";

    @Option(
            names = "--factor",
            paramLabel = "N",
            description = "Of the throughput, factor × cap^exponent. Default: 0.2415.")
    private double factor = Scenario.Throughput.PAPER.factor();

    @Option(names = "--exponent", paramLabel = "N", description = "Of the throughput. Default: 1.0958.")
    private double exponent = Scenario.Throughput.PAPER.exponent();

    @Option(names = "--plot", paramLabel = "FILE", description = "Also write the plot to this SVG file.")
    private @Nullable Path plotFile;

    @Option(names = "--json", description = "Print the results as JSON.")
    private boolean json;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws BadInput {
        Scenario scenario = scenario();
        List<Run> runs = Run.all(scenario);
        var results = runs.stream().map(Run::result).toList();
        var plot = new Plot(scenario, runs);
        if (plotFile != null) {
            OutputFile.write(plotFile, plot.svg());
        }
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        if (json) {
            out.println(JsonText.of(new Page<>(results, null)));
        } else {
            SimulationText.print(out, scenario, results, plot);
        }
        out.flush();
        return Exit.SUCCESS;
    }

    private Scenario scenario() throws BadInput {
        if (work.toSeconds() < 1 || checkpointEvery.toMinutes() < 1) {
            throw new BadInput("--work must be at least 1s, and --checkpoint-every at least 1m.");
        }
        if (!(factor > 0 && factor <= 1e9 && exponent >= 0 && exponent <= 10)) {
            throw new BadInput("--factor must be above 0 and at most a billion, and --exponent from 0 to 10.");
        }
        if (plotFile != null && !plotFile.toString().matches("(?is).*\\.svg")) {
            throw new BadInput("--plot must name a file that ends in .svg.");
        }
        Scenario.Billing unit = choice("--billing", billing, Scenario.Billing.class);
        Moments.Order order = dates == null ? null : choice("--dates", dates, Moments.Order.class);
        Series history = Series.only(PriceFile.read(file, order), only);
        Instant first = history.prices().firstKey();
        Instant begins = requireNonNullElse(start, first).truncatedTo(ChronoUnit.SECONDS);
        if (begins.isBefore(first)) {
            throw new BadInput("--start is before the first price, which is of " + first + ".");
        }
        var prices = history.prices().values();
        return new Scenario(
                history,
                begins,
                work,
                options.bid,
                options.tariff(Collections.min(prices), Collections.max(prices)),
                new Scenario.Throughput(factor, exponent),
                checkpointEvery,
                checkpointTakes,
                restartTakes,
                unit);
    }

    private static <E extends Enum<E>> E choice(String option, String word, Class<E> type) throws BadInput {
        try {
            return Values.constant(word, type);
        } catch (BadInput e) {
            throw new BadInput(option + " " + e.getMessage());
        }
    }
}
