package org.tiercel.reconciler;

import java.util.ArrayList;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Mending;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.reconciler.Treatment.Mend;
import org.tiercel.reconciler.Treatment.Plan;
import org.tiercel.reconciler.Treatment.Sight;

/** What a person must know before a guest is ended, beyond what its finding says. Pure. */
final class GuestDoubts {
    private GuestDoubts() {}

    static Plan addedTo(Plan plan, Finding finding, Sight sight) {
        if (!(plan instanceof Mend mend) || mend.mending().kind() != RepairKind.END_GUEST) {
            return plan;
        }
        Mending mending = mend.mending();
        var doubts = new ArrayList<>(mending.doubts());
        if (!finding.details().containsKey(Seen.FORGOTTEN_BY)
                && sight.dossier().history().isEmpty()) {
            doubts.add("Nova has no record of this server, so the guest may be another cloud's, or made by hand");
        }
        // The finding may be older than a guest that someone has started elsewhere to rescue the data.
        mending.fixes().stream()
                .map(Chore::hostOf)
                .filter(host -> !host.equals(finding.details().get("host")))
                .forEach(host -> doubts.add(
                        "a guest of it runs on " + Words.printable(host) + ", where someone may have started it"));
        return new Mend(new Mending(mending.kind(), mending.summary(), mending.fixes(), doubts));
    }
}
