package org.tiercel.spy.caps;

/**
 * So many microseconds of CPU in each period, for all of a guest's threads together.
 *
 * @param quota not above zero where there is no limit
 */
record Bandwidth(long quota, long period) {
    static final Bandwidth UNLIMITED = new Bandwidth(-1, 100_000);

    /**
     * Nobody else would choose it, so it marks a limit as Tiercel's: to a spy that has restarted, and to the spy of the
     * host to which libvirt has carried it with a guest.
     */
    static final long OWN_PERIOD = 50_021;

    /** The kernel takes no less. */
    private static final long LEAST_QUOTA = 1000;

    static Bandwidth of(int millicores) {
        return new Bandwidth(Math.max(LEAST_QUOTA, OWN_PERIOD * millicores / 1000), OWN_PERIOD);
    }

    boolean limits() {
        return quota > 0;
    }

    boolean isTiercels() {
        return limits() && period == OWN_PERIOD;
    }
}
