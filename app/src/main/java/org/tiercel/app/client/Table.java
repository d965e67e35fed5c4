package org.tiercel.app.client;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** Rows in aligned columns. Every cell is made printable. */
public final class Table {
    private static final String GAP = "  ";

    private final String indent;
    private final List<List<String>> rows = new ArrayList<>();

    private Table(String indent) {
        this.indent = indent;
    }

    public static Table headed(String... headings) {
        return new Table("").row(headings);
    }

    static Table indented() {
        return new Table(GAP);
    }

    public Table row(String... cells) {
        rows.add(Stream.of(cells).map(Words::printable).toList());
        return this;
    }

    /** A labelled row, unless it would be empty. */
    Table field(String label, @Nullable String value) {
        return value == null || value.isEmpty() ? this : row(label, value);
    }

    /** Prints it under a title, after a blank line; or nothing, where it has no rows. */
    void printSection(PrintWriter out, String title) {
        if (!rows.isEmpty()) {
            out.println();
            out.println(title);
            print(out);
        }
    }

    public void print(PrintWriter out) {
        var widths = new HashMap<Integer, Integer>();
        for (var row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths.merge(column, width(row.get(column)), Math::max);
            }
        }
        for (var row : rows) {
            var line = new StringBuilder(indent);
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                line.append(cell)
                        .append(" ".repeat(widths.getOrDefault(column, 0) - width(cell)))
                        .append(GAP);
            }
            out.println(line.toString().stripTrailing());
        }
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
