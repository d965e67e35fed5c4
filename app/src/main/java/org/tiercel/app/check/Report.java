package org.tiercel.app.check;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.tiercel.app.client.FindingText;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Inventory;

/** A check's result, for a person. */
final class Report {
    private Report() {}

    static void print(PrintWriter out, Checkup.Result result) {
        var groups = new TreeMap<Finding.Kind, List<Finding>>();
        result.findings()
                .forEach(it -> groups.computeIfAbsent(it.kind(), kind -> new ArrayList<>())
                        .add(it));
        groups.forEach((kind, findings) -> {
            out.printf("== %s (%d) ==%n%n", heading(kind), findings.size());
            findings.forEach(finding -> print(out, finding));
        });
        if (!result.gaps().isEmpty()) {
            out.printf("== Not seen (%d) ==%n%n", result.gaps().size());
            result.gaps().forEach(gap -> out.println(Words.printable("  " + gap.what() + ": " + gap.why())));
            out.println();
        }
        out.println(verdict(result) + " Nothing was changed.");
    }

    private static void print(PrintWriter out, Finding finding) {
        FindingText.print(out, finding);
        out.println();
    }

    private static String heading(Finding.Kind kind) {
        return switch (kind) {
            case STUCK_REQUEST -> "Stuck";
            case SLOW_REQUEST -> "Slow";
            case ORPHAN -> "Leaked";
            case STATE_MISMATCH -> "Inconsistent";
            default -> Words.of(kind);
        };
    }

    private static String verdict(Checkup.Result result) {
        String found = result.findings().isEmpty()
                ? "No problem"
                : Words.count(result.findings().size(), "problem");
        if (!result.gaps().isEmpty()) {
            return found + " in the part that could be seen; there may be more.";
        }
        Inventory seen = result.inventory();
        return "%s among %s, %s and %s."
                .formatted(
                        found,
                        Words.count(seen.servers().size(), "server"),
                        Words.count(seen.ports().size(), "port"),
                        Words.count(seen.volumes().size(), "volume"));
    }
}
