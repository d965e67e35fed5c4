package org.tiercel.drill.score;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.drill.plan.Graph;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.trial.Result;

/** A report as one page of HTML, which needs no server and runs no script. */
public final class Page {
    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>Tiercel drill</title>
            <style>
            body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;margin:1.5rem auto;padding:0 1rem;max-width:90rem}
            table{border-collapse:collapse;margin:.5rem 0 1rem}
            th,td{text-align:left;vertical-align:top;padding:.25rem .8rem .25rem 0;border-bottom:1px solid #e3e7ec}
            .figures th{white-space:pre}.figures tbody th{font-weight:400}
            .figures td,.figures thead th{text-align:right;padding-left:1rem}
            .plans{font-size:13px;width:100%}.plans td{overflow-wrap:anywhere;min-width:9rem}
            .scores{display:flex;flex-wrap:wrap;gap:0 4rem}.wide{overflow-x:auto}
            .broke{color:#b02626}.held{color:#1d7a46}.aside{color:#5a6575}
            summary{cursor:pointer}
            </style>
            <h1>Tiercel drill</h1>
            """;

    private final StringBuilder html = new StringBuilder(HEAD);

    private Page() {}

    public static String of(Report report, List<Graph> graphs) {
        var page = new Page();
        page.html.append("<div class=\"scores\">");
        page.figures("Score", Scorecard.of(report.score()));
        page.figures("Violations by category", Scorecard.categories(report.score()));
        page.html.append("</div>");
        for (Request request : Request.values()) {
            page.section(
                    request,
                    report.rows().stream()
                            .filter(row -> row.plan().request() == request)
                            .toList(),
                    graphs.stream().filter(graph -> graph.request() == request).findAny());
        }
        return page.html.toString();
    }

    private void figures(String title, List<List<String>> rows) {
        html.append("<section><h2>").append(title).append("</h2><table class=\"figures\"><thead><tr><td>");
        rows.get(0).stream().skip(1).forEach(name -> html.append("<th>").append(name));
        html.append("<tbody>\n");
        for (List<String> row : rows.subList(1, rows.size())) {
            html.append("<tr><th>%s<td>%s<td>%s\n".formatted(Markup.text(row.get(0)), row.get(1), row.get(2)));
        }
        html.append("</table></section>\n");
    }

    private void section(Request request, List<Report.Row> rows, Optional<Graph> graph) {
        if (rows.isEmpty()) {
            return;
        }
        html.append("<h2>").append(Words.of(request)).append("</h2>\n");
        graph.ifPresent(drawn -> html.append("<details open><summary>Its messages. ✕ 1/2 marks one where one of two")
                .append(" faults broke a specification</summary><div class=\"wide\">")
                .append(Picture.of(drawn, rows))
                .append("</div></details>\n"));
        html.append("<div class=\"wide\"><table class=\"plans\"><tr><th>Plan<th>Stock<th>With Tiercel<th>Verdict\n");
        rows.forEach(this::row);
        html.append("</table></div>\n");
    }

    private void row(Report.Row row) {
        html.append("<tr><td>").append(Markup.text(row.plan().describe()));
        line("aside", row.id());
        outcome(row.stock());
        outcome(row.tiercel());
        html.append("<td>");
        if (row.detection() != null) {
            line(row.detection() == Verdict.Detection.MISSED ? "broke" : "", Words.of(row.detection()));
        }
        row.falseFindings().forEach(text -> line("broke", "False finding. " + text));
        row.wrongRepairs().forEach(text -> line("broke", "Wrong repair. " + text));
        html.append('\n');
    }

    private void outcome(@Nullable Result result) {
        html.append("<td>");
        if (result == null) {
            line("aside", "not run");
            return;
        }
        line(!result.landed() ? "aside" : result.violations().isEmpty() ? "held" : "broke", Scorecard.outcome(result));
        line("aside", result.requestId());
        result.aftermath().findings().forEach(claim -> line("aside", claim.kind() + ": " + claim.summary()));
        result.aftermath()
                .repairs()
                .forEach(deed -> line("aside", deed.kind() + " is " + deed.state() + ": " + deed.note()));
    }

    private void line(String style, String text) {
        html.append("<div class=\"%s\">%s</div>".formatted(style, Markup.text(text)));
    }
}
