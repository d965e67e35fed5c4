package org.tiercel.reconciler;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says once that ZooKeeper is away, and once that it is back. Curator would say so at every retry. */
final class Absence {
    private static final Logger LOG = LoggerFactory.getLogger(Absence.class);
    /** Connecting takes a moment. */
    private static final int LOOKS_FORGIVEN = 5;

    private final String address;
    private int looks;

    Absence(String address) {
        this.address = address;
    }

    void note(boolean connected) {
        if (connected && looks >= LOOKS_FORGIVEN) {
            LOG.info("Reaches ZooKeeper again");
        }
        looks = connected ? 0 : looks + 1;
        if (looks == LOOKS_FORGIVEN) {
            LOG.warn("Cannot reach ZooKeeper at {}, and will keep trying. Meanwhile nothing is repaired", address);
        }
    }
}
