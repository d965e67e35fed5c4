package org.tiercel.spot;

import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.spot.Amounts;

/**
 * What an owner has asked for.
 *
 * @param amount null where the server has no bid that can be used, and is left alone
 * @param flaw what is wrong with the bid or the stop price; otherwise empty
 */
record Bid(@Nullable BigDecimal amount, @Nullable BigDecimal stopPrice, String flaw) {
    static Bid of(Listed server, Set<String> pricedFlavors) {
        String bid = server.hints().get(Listed.BID);
        String stop = server.hints().get(Listed.STOP_PRICE);
        if (bid == null || !server.hasBid()) {
            return new Bid(null, null, "");
        }
        BigDecimal amount = Amounts.parse(bid).orElse(null);
        if (amount == null) {
            return new Bid(null, null, wrong(Listed.BID, bid));
        }
        if (!pricedFlavors.contains(server.flavor())) {
            return new Bid(null, null, "its flavor " + Words.shorten(server.flavor(), 60) + " has no spot price");
        }
        BigDecimal stopPrice = stop == null ? null : Amounts.parse(stop).orElse(null);
        return new Bid(amount, stopPrice, stop != null && stopPrice == null ? wrong(Listed.STOP_PRICE, stop) : "");
    }

    private static String wrong(String key, String value) {
        return "%s is '%s', but %s".formatted(key, Words.shorten(value, 40), Amounts.RULE);
    }
}
