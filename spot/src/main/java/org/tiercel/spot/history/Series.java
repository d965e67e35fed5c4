package org.tiercel.spot.history;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** One price over time. Each stands from its second until the next. */
public record Series(NavigableMap<Instant, BigDecimal> prices) {
    private static final int MOST_NAMED = 12;

    /** In any order. One that has no time has always stood. */
    public static Series of(List<Quote> quotes) throws BadInput {
        var byTime = new TreeMap<Instant, Quote>();
        for (Quote quote : quotes) {
            Quote other = byTime.putIfAbsent(requireNonNullElse(quote.at(), Instant.EPOCH), quote);
            if (other != null && other.price().compareTo(quote.price()) != 0) {
                throw quote.wrong("line " + other.line() + " gives another price for the same flavor and time");
            }
        }
        var prices = new TreeMap<Instant, BigDecimal>();
        byTime.forEach((at, quote) -> prices.put(at.truncatedTo(ChronoUnit.SECONDS), quote.price()));
        return new Series(Collections.unmodifiableNavigableMap(prices));
    }

    /**
     * The one history among the rows that have all of these labels.
     *
     * @param quotes of one file, and at least one
     */
    public static Series only(List<Quote> quotes, List<String> labels) throws BadInput {
        String file = Words.printable(quotes.get(0).file());
        if (quotes.get(0).at() == null) {
            throw new BadInput(file + " has no column of times. Name one time, timestamp or date.");
        }
        var chosen = quotes.stream()
                .filter(quote -> labels.stream().allMatch(quote::has))
                .toList();
        if (chosen.isEmpty()) {
            throw new BadInput("%s has no row with %s. It has: %s"
                    .formatted(file, Words.printable(String.join(" and ", labels)), list(names(quotes))));
        }
        var names = names(chosen);
        if (names.size() > 1) {
            throw new BadInput("%s holds %d histories. Choose one with --only, once for each word: %s"
                    .formatted(file, names.size(), list(names)));
        }
        // One that never changes cannot tell two histories, or two times, apart.
        Quote first = chosen.get(0);
        for (Quote quote : chosen) {
            for (var cell : quote.others().entrySet()) {
                if (!cell.getValue().equals(first.others().get(cell.getKey()))) {
                    throw quote.unknown(cell.getKey());
                }
            }
        }
        return of(chosen);
    }

    private static TreeSet<String> names(List<Quote> quotes) {
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        quotes.stream()
                .map(Quote::labels)
                .distinct()
                .forEach(labels -> names.add(labels.isEmpty() ? "(no flavor)" : String.join(", ", labels)));
        return names;
    }

    private static String list(TreeSet<String> names) {
        return names.stream()
                        .limit(MOST_NAMED)
                        .map(name -> "\n  " + Words.printable(Words.shorten(name, 100)))
                        .collect(Collectors.joining())
                + (names.size() > MOST_NAMED ? "\n  …" : "");
    }

    /** Null before the first. */
    public @Nullable BigDecimal at(Instant time) {
        var entry = prices.floorEntry(time);
        return entry == null ? null : entry.getValue();
    }
}
