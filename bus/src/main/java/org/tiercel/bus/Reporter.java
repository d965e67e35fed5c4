package org.tiercel.bus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Ids;

/** For the findings that a leader makes without the detectors: publishes how they differ from those that are open. */
public final class Reporter {
    /** An open finding is repeated, so that the topic keeps it. */
    private static final Duration REPEAT = Duration.ofDays(1);

    private final Outlet<FindingChange> outlet;
    private final String resolution;
    private final Map<String, FindingChange> open = new HashMap<>();

    /**
     * @param kind the one that it looks after
     * @param resolution what it says of one that is no longer reported
     * @param stored every finding that is open
     */
    public Reporter(Outlet<FindingChange> outlet, Finding.Kind kind, String resolution, List<Finding> stored) {
        this.resolution = resolution;
        this.outlet = outlet;
        stored.stream()
                .filter(finding -> finding.kind() == kind)
                .forEach(finding -> open.put(
                        key(finding), new FindingChange(FindingChange.Change.OPENED, finding.openedAt(), finding)));
    }

    /** @param troubles all that there are now, without ids */
    public void report(List<Finding> troubles, Instant now) throws IOException, InterruptedException {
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
                    requireNonNull(open.get(key)).finding().resolved(now, resolution),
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
        return finding.subject().id() + " " + finding.summary() + " " + new TreeMap<>(finding.details());
    }
}
