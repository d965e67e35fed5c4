package org.tiercel.stacks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Ids;
import org.tiercel.core.Subject;

/** Publishes the difference between the stacks' troubles and the findings that are open. */
final class Reporter {
    /** An open finding is repeated, so that the topic keeps it. */
    private static final Duration REPEAT = Duration.ofDays(1);

    private final Outlet<FindingChange> outlet;
    private final Map<String, FindingChange> open = new HashMap<>();

    /** @param stored every finding that is open */
    Reporter(Outlet<FindingChange> outlet, List<Finding> stored) {
        this.outlet = outlet;
        stored.stream()
                .filter(finding -> finding.subject().type() == Subject.Type.STACK)
                .forEach(finding -> open.put(
                        key(finding), new FindingChange(FindingChange.Change.OPENED, finding.openedAt(), finding)));
    }

    void report(List<Finding> troubles, Instant now) throws IOException, InterruptedException {
        var over = new HashSet<>(open.keySet());
        for (Finding trouble : troubles) {
            over.remove(key(trouble));
            FindingChange last = open.get(key(trouble));
            if (last == null) {
                publish(FindingChange.Change.OPENED, trouble.as(Ids.of("f", key(trouble), now), now), now);
            } else if (!last.finding().cause().equals(trouble.cause())
                    || last.at().plus(REPEAT).isBefore(now)) {
                publish(
                        FindingChange.Change.UPDATED,
                        trouble.as(last.finding().id(), last.finding().openedAt()),
                        now);
            }
        }
        for (String key : over) {
            publish(
                    FindingChange.Change.RESOLVED,
                    requireNonNull(open.get(key)).finding().resolved(now, "it is over, or the stack has been revised"),
                    now);
        }
    }

    private void publish(FindingChange.Change change, Finding finding, Instant now)
            throws IOException, InterruptedException {
        var record = new FindingChange(change, now, finding);
        outlet.publish(List.of(record));
        open.compute(key(finding), (key, old) -> finding.isOpen() ? record : null);
    }

    private static String key(Finding finding) {
        return finding.summary() + " " + new TreeMap<>(finding.details());
    }
}
