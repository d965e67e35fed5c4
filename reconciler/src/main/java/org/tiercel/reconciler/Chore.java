package org.tiercel.reconciler;

import java.util.List;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.cloud.Act;

/**
 * What the repair of an audit finding, or of a volume's request, remembers from its look.
 *
 * @param fixes one for each of the repair's calls
 * @param layer the one whose silence, on the target's host, holds the repair
 */
record Chore(List<Fix> fixes, String layer) {
    /** The id in an order to end a guest is {@code host/server}. */
    static String hostOf(Fix endGuest) {
        return endGuest.id().substring(0, endGuest.id().lastIndexOf('/'));
    }

    /** The hosts whose spies are to end a guest. */
    List<String> guestOn() {
        return fixes.stream()
                .filter(fix -> fix.act() == Act.END_GUEST)
                .map(Chore::hostOf)
                .toList();
    }
}
