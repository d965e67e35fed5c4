package org.tiercel.core.spot;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.repair.Steering.Refusal;

/** The spot market, as any member knows it. Safe for many threads. */
public interface Spot {
    /**
     * @param to not included
     * @param detail a line for each charge, and not for each server
     */
    record Query(Instant from, Instant to, @Nullable String projectId, boolean detail) {}

    /** One for each flavor, so none while the feature is off. Does not block. */
    List<Price> prices() throws Refusal;

    /** In no order. Does not block. */
    Collection<SpotServer> servers() throws Refusal;

    Price setPrice(String flavor, BigDecimal price) throws Refusal;

    /** Reads the ledger, which may take seconds. */
    List<BillLine> bill(Query query) throws Refusal;
}
