package org.tiercel.reconciler;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Counter;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;

/** Publishes each repair's new state. It works from the journal, so a crash before an announcement loses nothing. */
record Announcer(Journal journal, Supplier<Optional<String>> lease, Outlet<RepairRecord> outlet, Meters meters) {
    void round() throws Exception {
        for (Entry listed : journal.entries()) {
            var held = lease.get();
            if (held.isPresent() && isNews(listed)) {
                var entry = journal.read(listed.id()).filter(Announcer::isNews);
                if (entry.isPresent()) {
                    announce(entry.get(), held.get());
                }
            }
        }
    }

    /** A host can have hundreds of queued evacuations, and each would call a person for nothing. */
    private static boolean isNews(Entry entry) {
        return !entry.isAnnounced() && !Gate.isQueued(entry);
    }

    private void announce(Entry entry, String held) throws Exception {
        RepairRecord repair = entry.repair();
        outlet.publish(List.of(repair));
        journal.announced(entry, held);
        if (entry.isOver()) {
            meters.count(Counter.REPAIRS_ENDED, Words.of(repair.kind()), Words.of(repair.state()));
        }
    }
}
