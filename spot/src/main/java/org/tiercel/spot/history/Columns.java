package org.tiercel.spot.history;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/**
 * Where in a row its parts are.
 *
 * @param time none, one, or a date's and then a time of day's
 * @param others the names of those that it does not know
 */
record Columns(int width, List<Integer> time, List<Integer> labels, Map<Integer, String> others, int price) {
    private static final Set<String> PRICE = Set.of("price", "spotprice");
    private static final Set<String> TIME = Set.of("time", "timestamp", "datetime", "at", "from", "since");
    private static final Set<String> DATE = Set.of("date", "day");
    private static final Set<String> LABEL = Set.of(
            "flavor",
            "flavour",
            "instancetype",
            "type",
            "availabilityzone",
            "availabilityzoneid",
            "zone",
            "az",
            "region",
            "productdescription",
            "product",
            "os");
    private static final Set<String> NOTE = Set.of("note", "notes", "comment", "comments", "remark", "remarks");
    private static final Pattern UNIT = Pattern.compile("[(\\[].*|utc\\W*$|usd\\W*$|[^a-z]");
    private static final Pattern OTHER_ZONE = Pattern.compile("(?i).*[(\\[](?!\\s*(utc|gmt|z)\\s*[)\\]]).*");

    /** Empty unless these are the names of columns, one of them the price's. */
    static Optional<Columns> named(String file, int line, List<String> cells) throws BadInput {
        var names = cells.stream()
                .map(cell -> UNIT.matcher(cell.toLowerCase(Locale.ROOT)).replaceAll(""))
                .toList();
        List<Integer> price = where(cells, column -> PRICE.contains(names.get(column)));
        List<Integer> date = where(cells, column -> DATE.contains(names.get(column)));
        List<Integer> time = where(cells, column -> TIME.contains(names.get(column)));
        if (price.isEmpty()) {
            return Optional.empty();
        }
        if (price.size() > 1 || date.size() > 1 || time.size() > 1) {
            throw Quote.wrong(file, line, "it names two columns of " + (price.size() > 1 ? "prices" : "times"));
        }
        var moment = Stream.concat(date.stream(), time.stream()).toList();
        for (int column : moment) {
            if (OTHER_ZONE.matcher(cells.get(column)).matches()) {
                throw Quote.wrong(
                        file,
                        line,
                        "times are in UTC unless each has its offset, but a column is named '%s'"
                                .formatted(Words.shorten(cells.get(column), 40)));
            }
        }
        List<Integer> labels = where(cells, column -> LABEL.contains(names.get(column)));
        var others = new TreeMap<Integer, String>();
        where(cells, column -> !NOTE.contains(names.get(column)))
                .forEach(column -> others.put(column, cells.get(column)));
        Stream.of(price, moment, labels).forEach(others.keySet()::removeAll);
        return Optional.of(new Columns(cells.size(), moment, labels, others, price.get(0)));
    }

    /** For a table without names, such as AWS's text: one number, at most one time, and the rest labels. */
    static Optional<Columns> guessed(List<String> cells) {
        List<Integer> time = where(cells, column -> Moments.looksLikeOne(cells.get(column)));
        List<Integer> price = where(cells, column -> !time.contains(column) && PriceFile.isNumber(cells.get(column)));
        List<Integer> labels = where(cells, column -> !time.contains(column) && !price.contains(column));
        return price.size() == 1 && time.size() <= 1
                ? Optional.of(new Columns(cells.size(), time, labels, Map.of(), price.get(0)))
                : Optional.empty();
    }

    private static List<Integer> where(List<String> cells, IntPredicate test) {
        return IntStream.range(0, cells.size()).filter(test).boxed().toList();
    }

    boolean hasTime() {
        return !time.isEmpty();
    }

    Row row(int line, List<String> cells) {
        String moment = time.stream().map(column -> cell(cells, column)).collect(Collectors.joining(" "));
        var unknown = new TreeMap<String, String>();
        others.forEach((column, name) -> unknown.put(name, cell(cells, column)));
        unknown.values().removeIf(String::isEmpty);
        return new Row(
                line,
                hasTime() ? moment.strip() : null,
                labels.stream()
                        .map(column -> cell(cells, column))
                        .filter(label -> !label.isEmpty())
                        .toList(),
                unknown.isEmpty() ? Map.of() : unknown,
                cell(cells, price));
    }

    /** Whether the price and the cell after it may be one number, which a separating comma has cut in two. */
    boolean maySplit(List<String> cells) {
        return !time.contains(price + 1) && (cell(cells, price) + "," + cell(cells, price + 1)).matches("\\d+,\\d+");
    }

    private static String cell(List<String> cells, int column) {
        return column < cells.size() ? cells.get(column) : "";
    }
}
