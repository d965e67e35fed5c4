package org.tiercel.drill.score;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Words;
import org.tiercel.drill.plan.Graph;
import org.tiercel.drill.trial.Result;

/** A request's graph as a sequence diagram, in SVG. Two columns of marks show where each cloud broke. */
public final class Picture {
    private static final int COLUMN = 112;
    private static final int ROW = 26;
    private static final int TOP = 44;
    private static final int MARKS = 110;
    private static final int ROOM_FOR_LABELS = 280;
    private static final String STYLE = """
            <style>
            svg.flow{background:#fff;font:11px system-ui,sans-serif}
            .flow text{fill:#1c2430}
            .flow .name{font-weight:600;text-anchor:middle}
            .flow .label{paint-order:stroke;stroke:#fff;stroke-width:3px}
            .flow .life{stroke:#d5dae1}
            .flow .rest{stroke:#1f62c4;fill:#1f62c4}
            .flow .call{stroke:#6b3fb3;fill:#6b3fb3}
            .flow .cast{stroke:#6b3fb3;fill:#6b3fb3}
            .flow line.cast{stroke-dasharray:5 3}
            .flow .sql{stroke:#7b8594;fill:#7b8594}
            .flow .broke{fill:#c22f2f;font-weight:700;text-anchor:middle}
            .flow .held{fill:#1d7a46;text-anchor:middle}
            .flow .band{fill:#fdeaea}
            </style>
            """;

    private final StringBuilder svg = new StringBuilder();
    private final List<String> roles;
    private final int left;
    private final int width;

    private Picture(Graph graph, boolean marked) {
        roles = graph.edges().stream()
                .flatMap(edge -> Stream.of(edge.place().sender(), edge.receiver()))
                .distinct()
                .toList();
        left = COLUMN / 2 + (marked ? MARKS : 0);
        width = left + COLUMN * Math.max(0, roles.size() - 1) + ROOM_FOR_LABELS;
    }

    /** @param rows none for a picture with no marks */
    public static String of(Graph graph, List<Report.Row> rows) {
        var own = rows.stream()
                .filter(row -> row.plan().request() == graph.request())
                .toList();
        return new Picture(graph, !own.isEmpty()).draw(graph, own);
    }

    private String draw(Graph graph, List<Report.Row> rows) {
        int height = TOP + ROW * graph.edges().size();
        add(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flow\" role=\"img\" width=\"%d\" height=\"%d\">",
                width, height);
        add("<title>The messages of %s</title>%s", Words.of(graph.request()), STYLE);
        if (!rows.isEmpty()) {
            add(
                    "<text class=\"name\" x=\"28\" y=\"16\">stock</text><text class=\"name\" x=\"82\" y=\"16\">Tiercel</text>");
        }
        for (String role : roles) {
            add("<text class=\"name\" x=\"%d\" y=\"16\">%s</text>", x(role), Markup.text(role));
            add("<line class=\"life\" x1=\"%1$d\" x2=\"%1$d\" y1=\"22\" y2=\"%2$d\"/>", x(role), height);
        }
        int y = TOP;
        for (Graph.Edge edge : graph.edges()) {
            var here = rows.stream()
                    .filter(row -> row.plan().place().equals(edge.place()))
                    .toList();
            mark(28, y, here.stream().flatMap(row -> Stream.ofNullable(row.stock())));
            mark(82, y, here.stream().flatMap(row -> Stream.ofNullable(row.tiercel())));
            arrow(edge, y);
            y += ROW;
        }
        return svg.append("</svg>\n").toString();
    }

    private void arrow(Graph.Edge edge, int y) {
        int from = x(edge.place().sender());
        int to = x(edge.receiver());
        int back = to > from ? -7 : 7;
        String kind = Words.of(edge.place().kind());
        add("<line class=\"%s\" x1=\"%d\" x2=\"%d\" y1=\"%4$d\" y2=\"%4$d\"/>", kind, from, to, y);
        add("<path class=\"%s\" d=\"M%d %d l%d -3 v6 z\"/>", kind, to, y, back);
        add(
                "<text class=\"label\" x=\"%d\" y=\"%d\"><title>%s, after %d ms</title>%s</text>",
                Math.min(from, to) + 8,
                y - 5,
                kind,
                edge.millis(),
                Markup.text(edge.place().describe()));
    }

    private void mark(int x, int y, Stream<Result> results) {
        var landed = results.filter(Result::landed).toList();
        var broken =
                landed.stream().filter(result -> !result.violations().isEmpty()).toList();
        if (!broken.isEmpty()) {
            add("<rect class=\"band\" x=\"%d\" y=\"%d\" width=\"50\" height=\"18\" rx=\"4\"/>", x - 25, y - 13);
            add(
                    "<text class=\"broke\" x=\"%d\" y=\"%d\"><title>%s</title>✕ %d/%d</text>",
                    x,
                    y,
                    broken.stream()
                            .map(result -> Markup.text(Words.of(result.plan().fault()) + ": "
                                    + result.violations().get(0).text()))
                            .collect(Collectors.joining("\n")),
                    broken.size(),
                    landed.size());
        } else if (!landed.isEmpty()) {
            add("<text class=\"held\" x=\"%d\" y=\"%d\">✓ %d</text>", x, y, landed.size());
        }
    }

    private int x(String role) {
        return left + COLUMN * roles.indexOf(role);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
