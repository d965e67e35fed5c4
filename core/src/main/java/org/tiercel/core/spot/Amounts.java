package org.tiercel.core.spot;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prices and bids, which are exact decimals for an hour of one server, in no particular currency. */
public final class Amounts {
    /** The rest of a sentence that begins with the value's name. */
    public static final String RULE = "must be a decimal number such as 0.081, with at most 9 digits on either side";

    private static final Pattern DECIMAL = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?|\\.\\d{1,9}");

    private Amounts() {}

    /** Without trailing zeros, so that equal amounts are equal objects. */
    public static Optional<BigDecimal> parse(String text) {
        String number = text.strip();
        return DECIMAL.matcher(number).matches() ? Optional.of(plain(new BigDecimal(number))) : Optional.empty();
    }

    public static boolean same(@Nullable BigDecimal one, @Nullable BigDecimal other) {
        return one == null ? other == null : other != null && one.compareTo(other) == 0;
    }

    public static BigDecimal plain(BigDecimal amount) {
        BigDecimal stripped = amount.stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }
}
