package org.tiercel.drill.score;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.drill.trial.Result;
import org.tiercel.drill.trial.Violation;

/** A score as rows of words, for the terminal and the page: what is counted, the stock cloud, the one with Tiercel. */
public final class Scorecard {
    private Scorecard() {}

    public static List<List<String>> of(Score score) {
        var rows = new ArrayList<List<String>>();
        rows.add(List.of("", "Stock", "With Tiercel"));
        rows.add(both(score, "Plans run", Score.Tally::trials));
        rows.add(both(score, "Faults that did not land", Score.Tally::notLanded));
        rows.add(both(score, "Requests fulfilled", Score.Tally::fulfilled));
        rows.add(both(score, "Violations", Score.Tally::violations));
        for (Violation.Rule rule : Violation.Rule.values()) {
            rows.add(both(score, "  " + Words.of(rule), tally -> tally.byRule().getOrDefault(Words.of(rule), 0L)));
        }
        rows.add(both(score, "Lasting violations", Score.Tally::lasting));
        rows.add(own("Harmful faults detected", score.detected()));
        rows.add(own("Harmful faults missed", score.missed()));
        rows.add(own("Harm that did not repeat", score.unrepeated()));
        rows.add(own("False findings", score.falseFindings()));
        rows.add(own("F1", score.f1()));
        rows.add(own("Wrong repairs", score.wrongRepairs()));
        rows.add(own("Stock's lasting violations mended", score.mended()));
        rows.add(own("  as a share", score.mendedShare()));
        rows.add(own("Seconds to detect, median", score.medianSecondsToDetect()));
        rows.add(own("Seconds to recover, median", score.medianSecondsToRecover()));
        return rows;
    }

    static List<List<String>> categories(Score score) {
        return Stream.concat(
                        Stream.of(List.of("", "Stock", "With Tiercel")),
                        Stream.of(Violation.Category.values())
                                .map(Words::of)
                                .map(name -> both(
                                        score, name, tally -> tally.byCategory().getOrDefault(name, 0L))))
                .toList();
    }

    private static List<String> both(Score score, String name, Function<Score.Tally, Number> figure) {
        return Stream.concat(
                        Stream.of(name),
                        Stream.of(score.stock(), score.tiercel())
                                .map(tally -> tally.trials() == 0
                                        ? ""
                                        : figure.apply(tally).toString()))
                .toList();
    }

    private static List<String> own(String name, @Nullable Number figure) {
        return List.of(name, "", figure == null ? "" : figure.toString());
    }

    /** One run of a plan, in a line. */
    public static String outcome(Result result) {
        if (!result.landed()) {
            return "did not land: " + result.missed();
        }
        return result.violations().isEmpty()
                ? "held; the server is " + result.state()
                : result.violations().stream()
                        .map(violation -> Words.of(violation.rule()) + ": " + violation.text())
                        .collect(Collectors.joining("; "));
    }
}
