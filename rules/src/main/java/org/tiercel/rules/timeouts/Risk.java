package org.tiercel.rules.timeouts;

import java.util.List;
import java.util.stream.Stream;
import org.tiercel.core.Finding;

/**
 * One rule, broken by one configuration.
 *
 * @param harm what goes wrong if nothing is changed
 * @param cost what the change costs in its turn
 * @param changes the first is of the setting that the risk is about
 */
record Risk(
        String rule,
        Finding.Reason reason,
        Finding.Severity severity,
        String summary,
        String harm,
        String cost,
        List<Reading> readings,
        List<Change> changes) {

    static Risk missing(String rule, String summary, String harm, String cost, Change change) {
        return new Risk(
                rule,
                Finding.Reason.TIMEOUT_MISSING,
                Finding.Severity.WARNING,
                summary,
                harm,
                cost,
                List.of(change.was()),
                List.of(change));
    }

    static Risk contradiction(
            String rule, String summary, String harm, String cost, List<Reading> others, Change... changes) {
        return new Risk(
                rule,
                Finding.Reason.TIMEOUTS_CONTRADICT,
                Finding.Severity.WARNING,
                summary,
                harm,
                cost,
                Stream.concat(Stream.of(changes[0].was()), others.stream())
                        .distinct()
                        .toList(),
                List.of(changes));
    }

    /** For what fails every time, and not only when something else is slow. */
    Risk critical() {
        return new Risk(rule, reason, Finding.Severity.CRITICAL, summary, harm, cost, readings, changes);
    }

    String id() {
        return rule + " " + changes.get(0).id();
    }
}
