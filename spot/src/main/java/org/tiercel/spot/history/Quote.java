package org.tiercel.spot.history;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/**
 * One row of a file of prices.
 *
 * @param at null in a file that has no times
 * @param labels its flavor, zone and product, as far as the file has them
 */
public record Quote(String file, int line, @Nullable Instant at, List<String> labels, BigDecimal price) {

    public Quote {
        labels = labels.stream().map(Quote::composed).toList();
    }

    public boolean has(String label) {
        return labels.stream().anyMatch(composed(label)::equalsIgnoreCase);
    }

    private static String composed(String label) {
        return Normalizer.normalize(label, Normalizer.Form.NFC);
    }

    public BadInput wrong(String cause) {
        return wrong(file, line, cause);
    }

    static BadInput wrong(String file, int line, String cause) {
        return new BadInput(Words.printable("%s, line %d: %s.".formatted(file, line, cause)));
    }
}
