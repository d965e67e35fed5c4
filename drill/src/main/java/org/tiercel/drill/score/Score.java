package org.tiercel.drill.score;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.drill.trial.Result;
import org.tiercel.drill.trial.Violation;

/**
 * A drill's figures. Those about Tiercel are null until a plan has run on both clouds.
 *
 * @param f1 null too where there was nothing to find and nothing was found
 * @param mendedShare of the stock cloud's lasting violations, in the plans that were detected or missed
 */
public record Score(
        int plans,
        Tally stock,
        Tally tiercel,
        @Nullable Long detected,
        @Nullable Long missed,
        @Nullable Long unrepeated,
        @Nullable Long falseFindings,
        @Nullable Long wrongRepairs,
        @Nullable Double f1,
        @Nullable Long mended,
        @Nullable Double mendedShare,
        @Nullable Double medianSecondsToDetect,
        @Nullable Double medianSecondsToRecover) {
    /** Violations are counted only where the fault landed. */
    public record Tally(
            int trials,
            int notLanded,
            int violations,
            long lasting,
            long fulfilled,
            Map<String, Long> byRule,
            Map<String, Long> byCategory) {
        static Tally of(List<Result> results) {
            var landed = results.stream().filter(Result::landed).toList();
            var violations = landed.stream()
                    .flatMap(result -> result.violations().stream())
                    .toList();
            return new Tally(
                    results.size(),
                    results.size() - landed.size(),
                    violations.size(),
                    violations.stream().filter(Violation::isLasting).count(),
                    landed.stream().filter(Result::fulfilled).count(),
                    count(violations, Violation::rule),
                    count(violations, Violation::category));
        }

        private static Map<String, Long> count(List<Violation> violations, Function<Violation, Enum<?>> by) {
            return violations.stream()
                    .collect(
                            Collectors.groupingBy(one -> Words.of(by.apply(one)), TreeMap::new, Collectors.counting()));
        }
    }

    static Score of(int plans, List<Result> stock, List<Result> tiercel, List<Verdict> verdicts) {
        if (verdicts.isEmpty()) {
            return new Score(
                    plans,
                    Tally.of(stock),
                    Tally.of(tiercel),
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null);
        }
        var detected = with(verdicts, Verdict.Detection.DETECTED);
        var missed = with(verdicts, Verdict.Detection.MISSED);
        long untrue = sum(verdicts, verdict -> verdict.falseFindings().size());
        long mended = sum(verdicts, Verdict::mended);
        ToIntFunction<Verdict> lasting = verdict -> verdict.stock().lasting().size();
        return new Score(
                plans,
                Tally.of(stock),
                Tally.of(tiercel),
                (long) detected.size(),
                (long) missed.size(),
                (long) with(verdicts, Verdict.Detection.UNREPEATED).size(),
                untrue,
                sum(verdicts, verdict -> verdict.wrongRepairs().size()),
                share(2L * detected.size(), 2L * detected.size() + missed.size() + untrue),
                mended,
                share(mended, sum(detected, lasting) + sum(missed, lasting)),
                median(detected.stream().map(verdict -> requireNonNull(verdict.millisToDetect()))),
                median(verdicts.stream()
                        .filter(verdict -> verdict.mended() > 0)
                        .map(Verdict::tiercel)
                        .filter(result -> result.settledAt() != null)
                        .map(result -> Duration.between(result.injectedAt(), result.settledAt())
                                .toMillis())));
    }

    private static List<Verdict> with(List<Verdict> verdicts, Verdict.Detection detection) {
        return verdicts.stream().filter(one -> one.detection() == detection).toList();
    }

    private static long sum(List<Verdict> verdicts, ToIntFunction<Verdict> count) {
        return verdicts.stream().mapToInt(count).sum();
    }

    /** Rounded down, so that a miss never reads as a goal met. */
    private static @Nullable Double share(long part, long whole) {
        return whole == 0 ? null : Math.floorDiv(1000 * part, whole) / 1000.0;
    }

    private static @Nullable Double median(Stream<Long> millis) {
        var sorted = millis.sorted().toList();
        return sorted.isEmpty()
                ? null
                : Math.round((sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 200.0) / 10.0;
    }
}
