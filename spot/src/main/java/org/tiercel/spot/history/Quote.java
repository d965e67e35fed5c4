package org.tiercel.spot.history;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/**
 * One row of a file of prices.
 *
 * @param at null in a file that has no times
 * @param labels its flavor, zone and product, as far as the file has them
 * @param others its cells in columns of unknown meaning, by their names
 */
public record Quote(
        String file,
        int line,
        @Nullable Instant at,
        List<String> labels,
        Map<String, String> others,
        BigDecimal price) {

    public Quote {
        labels = labels.stream().map(Quote::composed).toList();
    }

    public boolean has(String label) {
        return labels.stream().anyMatch(composed(label)::equalsIgnoreCase);
    }

    private static String composed(String label) {
        return Normalizer.normalize(label, Normalizer.Form.NFC);
    }

    /** For a reader that cannot tell what the column does to the price. */
    public BadInput unknown(String column) {
        return wrong("the column '%s' is not known. Name it time, flavor or price, or note to have it ignored"
                .formatted(Words.shorten(column, 40)));
    }

    public BadInput wrong(String cause) {
        return wrong(file, line, cause);
    }

    static BadInput wrong(String file, int line, String cause) {
        return new BadInput(Words.printable("%s, line %d: %s.".formatted(file, line, cause)));
    }
}
