package org.tiercel.core.spot;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A server that has a bid.
 *
 * @param host null while it has none, and in what its owner is sent
 * @param bid null where it cannot be used
 * @param price null where its flavor has none
 * @param cap in percent: the one in force, by the last word of the host's spy
 * @param targetCap the one that its bid and the price call for
 * @param note why the two differ, or what else is amiss; otherwise empty
 * @param stop from when the price reaches its stop price until it is below that again
 */
public record SpotServer(
        String id,
        String name,
        String projectId,
        String flavor,
        int vcpus,
        @Nullable String host,
        State state,
        @Nullable BigDecimal bid,
        @Nullable BigDecimal stopPrice,
        @Nullable BigDecimal price,
        double cap,
        double targetCap,
        String note,
        @Nullable Stop stop) {

    public enum State {
        FULL_SPEED,
        CAPPED,
        NOT_RUNNING,
        BAD_BID,
        /** Only in its owner's last news. */
        ENDED
    }

    public SpotServer with(@Nullable Stop next) {
        return new SpotServer(
                id, name, projectId, flavor, vcpus, host, state, bid, stopPrice, price, cap, targetCap, note, next);
    }

    /** For one that cannot be read, and so is to have no cap. */
    public SpotServer doubted(double inForce, String why) {
        State shown = state == State.CAPPED && inForce == Tariff.FULL ? State.FULL_SPEED : state;
        return new SpotServer(
                id,
                name,
                projectId,
                flavor,
                vcpus,
                host,
                shown,
                bid,
                stopPrice,
                price,
                inForce,
                Tariff.FULL,
                why,
                stop);
    }

    /** For the owner of one that has been deleted, or has no bid any more. */
    public SpotServer released() {
        return new SpotServer(
                id,
                name,
                projectId,
                flavor,
                vcpus,
                null,
                State.ENDED,
                null,
                null,
                null,
                Tariff.FULL,
                Tariff.FULL,
                "",
                null);
    }

    /** Without the host, and the notes that may name it. */
    public SpotServer forOwner() {
        Stop shown = stop == null ? null : stop.at(stop.stage(), stop.since(), "");
        String told = state == State.BAD_BID ? note : "";
        return new SpotServer(
                id, name, projectId, flavor, vcpus, null, state, bid, stopPrice, price, cap, targetCap, told, shown);
    }
}
