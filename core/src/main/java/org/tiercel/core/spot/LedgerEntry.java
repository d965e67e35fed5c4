package org.tiercel.core.spot;

/**
 * A charge as it is stored. It is written again, under the same key, as it grows.
 *
 * @param epoch of the leader that metered it
 * @param ongoing whether the server still ran on these terms at its end
 */
public record LedgerEntry(Charge charge, long epoch, boolean ongoing) {
    /** No leader can replace another's entry. */
    public String key() {
        return charge.serverId() + " " + charge.from().getEpochSecond() + " " + epoch;
    }
}
