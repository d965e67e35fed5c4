package org.tiercel.spot.simulation;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.tiercel.core.Words;

/** The price, and each strategy's progress, over the time of the longest run. */
public final class Plot {
    private static final String BARS = " ▁▂▃▄▅▆▇█";
    private static final int COLUMNS = 64;
    private static final int LEFT = 70;
    private static final int WIDTH = 800;

    /** Those who tell red from green badly can tell these apart. */
    private static final List<String> COLOURS = List.of("#d55e00", "#e69f00", "#0072b2");

    private final Scenario scenario;
    private final List<Run> runs;
    private final long span;
    private final BigDecimal low;
    private final BigDecimal high;

    public Plot(Scenario scenario, List<Run> runs) {
        this.scenario = scenario;
        this.runs = runs;
        span = Math.max(1, runs.stream().mapToLong(Run::seconds).max().orElse(0));
        var prices = new ArrayList<>(scenario.history()
                .prices()
                .subMap(scenario.start(), scenario.start().plusSeconds(span))
                .values());
        prices.addAll(List.of(price(0), scenario.bid()));
        low = prices.stream().min(BigDecimal::compareTo).orElseThrow();
        high = prices.stream().max(BigDecimal::compareTo).orElseThrow();
    }

    /** For a terminal. */
    public List<String> lines() {
        var lines = new ArrayList<String>();
        lines.add(bars("price", second -> (1 + 7 * height(price(second))) / 8) + "  " + low.toPlainString() + " to "
                + high.toPlainString());
        runs.forEach(run -> lines.add(bars(Words.of(run.strategy()), run::progressAt) + "  work done"));
        String end = hours(span);
        lines.add(" ".repeat(12) + "0" + " ".repeat(COLUMNS - 1 - end.length()) + end);
        return lines;
    }

    private String bars(String name, LongToDoubleFunction share) {
        return IntStream.rangeClosed(1, COLUMNS)
                .map(column -> (int) (share.applyAsDouble(span * column / COLUMNS) * 8 + 1e-9))
                .mapToObj(level -> BARS.substring(Math.min(8, level), Math.min(8, level) + 1))
                .collect(Collectors.joining("", "%-12s".formatted(name), ""));
    }

    /** It holds no text of the history's. */
    public String svg() {
        var parts = new ArrayList<String>();
        parts.add("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 500" font-family="sans-serif" font-size="13">
                <title>The spot price, and the work done by each strategy</title>
                <rect width="900" height="500" fill="white"/>""");
        parts.add(text(LEFT, 24, "start", "black", "Price for an hour, and the bid (dashed)"));
        parts.add(rule(40, high.toPlainString()) + rule(160, low.toPlainString()));
        parts.add(curve(40, 120, second -> height(price(second)), "stroke=\"#333\""));
        parts.add(curve(40, 120, second -> height(scenario.bid()), "stroke=\"#009e73\" stroke-dasharray=\"6 4\""));
        parts.add(text(LEFT, 200, "start", "black", "Work done"));
        for (int percent = 0; percent <= 100; percent += 25) {
            parts.add(rule(456 - percent * 240 / 100, percent + "%"));
        }
        for (int index = 0; index < runs.size(); index++) {
            Run run = runs.get(index);
            String colour = COLOURS.get(index);
            parts.add(curve(216, 240, run::progressAt, "stroke=\"" + colour + "\""));
            parts.add(text(LEFT + 450 + index * 120, 200, "start", colour, "━ " + Words.of(run.strategy())));
        }
        for (int tick = 0; tick <= 4; tick++) {
            parts.add(text(LEFT + WIDTH * tick / 4, 480, "middle", "#555", hours(span * tick / 4)));
        }
        return String.join("\n", parts) + "\n</svg>\n";
    }

    private String curve(int top, int height, LongToDoubleFunction share, String stroke) {
        String points = IntStream.rangeClosed(0, WIDTH)
                .mapToObj(x -> String.format(
                        Locale.ROOT, "%d,%.1f", LEFT + x, top + height * (1 - share.applyAsDouble(span * x / WIDTH))))
                .collect(Collectors.joining(" "));
        return "<polyline fill=\"none\" stroke-width=\"2\" " + stroke + " points=\"" + points + "\"/>";
    }

    private static String rule(int y, String label) {
        return "<path stroke=\"#ddd\" d=\"M" + LEFT + " " + y + "h" + WIDTH + "\"/>"
                + text(LEFT - 8, y + 4, "end", "#555", label);
    }

    private static String text(int x, int y, String anchor, String colour, String words) {
        return String.format(
                Locale.ROOT,
                "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\" fill=\"%s\">%s</text>",
                x,
                y,
                anchor,
                colour,
                words);
    }

    private static String hours(long seconds) {
        return String.format(Locale.ROOT, "%.1f h", seconds / 3600.0);
    }

    private BigDecimal price(long second) {
        return requireNonNull(scenario.history().at(scenario.start().plusSeconds(second)));
    }

    private double height(BigDecimal price) {
        double range = high.subtract(low).doubleValue();
        return range == 0 ? 0 : Math.min(1, Math.max(0, price.subtract(low).doubleValue() / range));
    }
}
