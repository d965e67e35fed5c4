package org.tiercel.reconciler;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;

/** Removes old repairs of every kind from the journal. */
record Pruner(Journal journal, Gatekeeper keeper, InstantSource clock) {
    private static final Duration KEEP = Duration.ofDays(7);
    private static final int MOST_KEPT = 5000;

    /** A repair stays until it is announced, and while its finding is open, or it would be proposed again. */
    void prune(List<Entry> entries, Set<String> openIds) throws Exception {
        Instant limit = clock.instant().minus(KEEP);
        var debts = new Debts(entries);
        int surplus = entries.size() - MOST_KEPT;
        for (Entry entry : entries) {
            boolean over = entry.isOver()
                    && entry.isAnnounced()
                    && !openIds.contains(entry.repair().findingId())
                    && !debts.needs(entry);
            if (over && (surplus > 0 || entry.repair().updatedAt().isBefore(limit))) {
                journal.remove(entry, keeper.heldLease());
                surplus--;
            }
        }
    }
}
