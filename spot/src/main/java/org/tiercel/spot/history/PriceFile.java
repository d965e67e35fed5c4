package org.tiercel.spot.history;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.spot.Amounts;
import org.tiercel.openstack.yaml.TextFile;

/** Reads prices from a table, or from the JSON of AWS's {@code describe-spot-price-history}. */
public final class PriceFile {
    private static final int MOST_MEBIBYTES = 64;
    private static final Pattern CURRENCY = Pattern.compile("^(?:[$€£]|USD|EUR)\\s*|\\s*(?:[$€£]|USD|EUR)$");

    /** A spreadsheet writes small numbers with an exponent, and a program writes 0.081 as 0.08100000000000002. */
    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d{1,9}(?:[.,]\\d{1,20})?|[.,]\\d{1,20})(?:[eE][-+]?\\d\\d?)?");

    private static final Pattern MAYBE_THOUSANDS = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");

    private PriceFile() {}

    /** @param order of day and month, where the file itself does not show it */
    public static List<Quote> read(Path file, Moments.@Nullable Order order) throws BadInput {
        return parse(file.toString(), TextFile.bytes(file, MOST_MEBIBYTES), order);
    }

    /** At least one. */
    public static List<Quote> parse(String name, byte[] bytes, Moments.@Nullable Order order) throws BadInput {
        String text = TextFile.text(bytes);
        List<Row> rows =
                text.stripLeading().matches("(?s)[{\\[].*") ? AwsRows.read(name, text) : TableRows.read(name, text);
        if (rows.isEmpty()) {
            throw new BadInput(Words.printable(name) + " holds no prices.");
        }
        var times = rows.stream().map(Row::time).filter(Objects::nonNull).toList();
        var moments = new Moments(order != null ? order : Moments.orderOf(times));
        boolean commas = rows.stream()
                .map(row -> bare(row.price()))
                .anyMatch(price ->
                        price.contains(",") && !MAYBE_THOUSANDS.matcher(price).matches());
        var quotes = new ArrayList<Quote>();
        for (Row row : rows) {
            try {
                var at = row.time() == null ? null : moments.parse(row.time());
                quotes.add(new Quote(name, row.line(), at, row.labels(), row.others(), price(row.price(), commas)));
            } catch (BadInput e) {
                throw Quote.wrong(name, row.line(), e.getMessage());
            }
        }
        return quotes;
    }

    static boolean isNumber(String text) {
        return NUMBER.matcher(bare(text)).matches();
    }

    private static String bare(String text) {
        return CURRENCY.matcher(text).replaceAll("");
    }

    /** @param commas whether some price of the file can only have a decimal comma */
    private static BigDecimal price(String text, boolean commas) throws BadInput {
        String number = bare(text);
        String shown = "the price '" + Words.shorten(text, 40) + "' ";
        if (MAYBE_THOUSANDS.matcher(number).matches() && number.contains(",") != commas) {
            throw new BadInput(shown + "may have a decimal mark or one of thousands. Write every price with a point");
        }
        return Optional.of(number)
                .filter(NUMBER.asMatchPredicate())
                .map(plain -> new BigDecimal(plain.replace(',', '.')).setScale(9, RoundingMode.HALF_EVEN))
                .flatMap(rounded -> Amounts.parse(rounded.toPlainString()))
                .orElseThrow(() -> new BadInput(text.isEmpty() ? "it has no price" : shown + Amounts.RULE));
    }
}
