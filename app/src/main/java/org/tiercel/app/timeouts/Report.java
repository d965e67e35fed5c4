package org.tiercel.app.timeouts;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.rules.timeouts.Chains;
import org.tiercel.rules.timeouts.Change;
import org.tiercel.rules.timeouts.Config;
import org.tiercel.rules.timeouts.Deployment;
import org.tiercel.rules.timeouts.Link;
import org.tiercel.rules.timeouts.Setting;
import org.tiercel.rules.timeouts.TimeoutAudit;

/** The audit, for a person. */
final class Report {
    /** Whoever upgrades the schema, months later, sees the file and not this report. */
    private static final String DATABASE_CAUTION = """
            # It applies to slave_connection too, whose URL must not have one as well.
            # Longer queries fail: take read_timeout out for a schema upgrade or for archiving.
            """;

    private final PrintWriter out;

    Report(PrintWriter out) {
        this.out = out;
    }

    void print(Deployment deployment, List<String> notes, TimeoutAudit audit) {
        for (Config config : deployment.configs()) {
            String roles = config.roles().stream()
                    .sorted()
                    .map(role -> Deployment.name(config.project(), role))
                    .collect(Collectors.joining(" and "));
            out.printf("%s %s: %s%n", config.project().title(), roles, String.join(", ", config.files()));
        }
        notes.forEach(out::println);
        for (Link chain : Chains.of(deployment)) {
            out.printf("%n%s%n", chain.step());
            tree(chain.inside(), "");
        }
        audit.findings().stream()
                .collect(Collectors.groupingBy(
                        finding -> List.of(finding.summary(), finding.severity(), finding.cause()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(this::findings);
        if (!audit.changes().isEmpty()) {
            out.printf("%nSettings that agree. Add each block to the end of its file, or edit the lines in place:%n");
            blocks(audit.changes()).forEach((file, text) -> out.printf("%n# %s%n%s", file, text));
            out.printf("%nA value that no finding names is there to stay in step with the new ones.%n");
        }
        out.printf(
                "%n%s.%n",
                audit.findings().isEmpty()
                        ? "No findings"
                        : Words.count(audit.findings().size(), "finding"));
    }

    private void tree(List<Link> links, String indent) {
        for (int i = 0; i < links.size(); i++) {
            Link link = links.get(i);
            boolean last = i == links.size() - 1;
            String below = indent + (last ? "   " : "│  ");
            out.println(indent + (last ? "└─ " : "├─ ") + link.step());
            link.values().forEach(value -> out.println(below + (link.inside().isEmpty() ? "  " : "│ ") + value));
            tree(link.inside(), below);
        }
    }

    /** Findings that differ only in their files. */
    private void findings(List<Finding> alike) {
        Finding first = alike.get(0);
        out.printf(
                "%n%s (%s, %s, %s)%n",
                first.summary(), Words.of(first.kind()), Words.of(first.reason()), Words.of(first.severity()));
        rows(
                "Now",
                alike.stream().flatMap(finding -> finding.evidence().stream()).map(Evidence::text));
        rows("Risk", Stream.of(first.cause()));
        rows("Advice", alike.stream().map(Finding::advice));
        rows("Cost", Stream.of(first.details().get("cost")));
    }

    private void rows(String label, Stream<String> texts) {
        String indent = System.lineSeparator() + " ".repeat(10);
        out.printf("  %-7s %s%n", label, texts.distinct().collect(Collectors.joining(indent)));
    }

    /** The text to add to each file. */
    static Map<String, String> blocks(List<Change> changes) {
        var blocks = new LinkedHashMap<String, String>();
        Change previous = null;
        for (Change change : changes) {
            Setting setting = change.setting();
            boolean sameSection = previous != null
                    && previous.file().equals(change.file())
                    && previous.setting().section().equals(setting.section());
            String caution = setting.type() == Setting.Type.DATABASE ? DATABASE_CAUTION : "";
            blocks.merge(
                    change.file(),
                    (sameSection ? "" : "[" + setting.section() + "]\n") + caution + change.line() + "\n",
                    String::concat);
            previous = change;
        }
        return blocks;
    }
}
