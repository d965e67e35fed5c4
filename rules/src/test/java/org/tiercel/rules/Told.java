package org.tiercel.rules;

import java.util.List;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Words;

/** Findings and their changes, as the stories spell them. */
final class Told {
    private Told() {}

    /** Such as {@code opened never-received web}. Updates are left out. */
    static List<String> of(List<FindingChange> changes) {
        return changes.stream()
                .filter(change -> change.change() != FindingChange.Change.UPDATED)
                .map(change -> Words.of(change.change()) + " " + of(change.finding()))
                .toList();
    }

    /** Such as {@code never-received web}. */
    static String of(Finding finding) {
        return Words.of(finding.reason()) + " " + finding.subject().id();
    }
}
