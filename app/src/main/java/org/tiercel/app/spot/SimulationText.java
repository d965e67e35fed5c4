package org.tiercel.app.spot;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.tiercel.app.client.Table;
import org.tiercel.core.Words;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.simulation.Plot;
import org.tiercel.spot.simulation.Result;
import org.tiercel.spot.simulation.Scenario;

/** A simulation, for a terminal. */
final class SimulationText {
    private SimulationText() {}

    static void print(PrintWriter out, Scenario scenario, List<Result> results, Plot plot) {
        var prices = scenario.history().prices();
        out.printf("%s, from %s to %s%n", Words.count(prices.size(), "price"), prices.firstKey(), prices.lastKey());
        out.printf(
                "A job of %s from %s, with a bid of %s; range %s, floor %s%%%n%n",
                hours(scenario.work().toSeconds()),
                scenario.start(),
                scenario.bid().toPlainString(),
                scenario.tariff().range(),
                Tariff.percent(scenario.tariff().minCap()));
        var table = Table.headed(
                "STRATEGY", "FINISHES IN", "ENDED", "LOST WORK", "THROUGHPUT", "COST", "REVENUE", "AN HOUR");
        for (Result result : results) {
            table.row(
                    Words.of(result.strategy()),
                    result.finishedAt() == null ? "never" : hours(result.seconds()),
                    String.valueOf(result.terminations()),
                    hours(result.lostWorkSeconds()),
                    String.format(Locale.ROOT, "%.2f", result.throughput()),
                    money(result.cost()),
                    money(result.revenue()),
                    money(result.revenuePerHour()));
        }
        table.print(out);
        out.println();
        plot.lines().forEach(out::println);
        Instant last = prices.lastKey();
        if (results.stream().map(Result::finishedAt).anyMatch(end -> end == null || end.isAfter(last))) {
            out.printf(
                    "%nThe history ends before every run does. Its last price, %s, is taken to stand.%n",
                    prices.lastEntry().getValue().toPlainString());
        }
    }

    private static String hours(long seconds) {
        return seconds > 0 && seconds < 60
                ? seconds + " s"
                : String.format(Locale.ROOT, "%d h %02d min", seconds / 3600, seconds / 60 % 60);
    }

    private static String money(BigDecimal amount) {
        return amount.setScale(4, RoundingMode.HALF_EVEN).toPlainString();
    }
}
