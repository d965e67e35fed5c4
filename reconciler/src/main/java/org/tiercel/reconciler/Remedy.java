package org.tiercel.reconciler;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.tiercel.core.Finding;

/**
 * One kind of repair of anything but a server's request. It looks and calls; {@link RemedyRunner} journals. Only {@link #leads} and
 * {@link #lapse} run on the leader's thread, and they must not block.
 */
interface Remedy {
    /**
     * A reason to look.
     *
     * @param key no two looks with one key run at once
     * @param pause before the next look with this key
     * @param look gives the repairs to add, the most urgent first
     */
    record Lead(String key, Duration pause, Callable<List<Entry>> look) {}

    /** @param entries the journal's repairs of services and hosts, oldest first */
    List<Lead> leads(List<Finding> open, List<Entry> entries);

    /** Why a repair that has made no call is no longer wanted. Usually it ends with its finding. */
    default Optional<String> lapse(Entry entry, List<Finding> open, List<Entry> entries) {
        return entry.findingAmong(open).isEmpty() ? Optional.of(Surroundings.RESOLVED) : Optional.empty();
    }

    /** Repairs in one lane take their steps one after another. */
    String lane(Entry entry);

    /** The look just before a call. */
    Verdict before(Entry entry, int index) throws Exception;

    Verdict call(Entry entry, int index) throws Exception;

    /** The look after a call whose outcome is unknown. */
    Verdict settle(Entry entry, int index) throws Exception;

    /** The look after the last call. */
    Verdict verify(Entry entry) throws Exception;
}
