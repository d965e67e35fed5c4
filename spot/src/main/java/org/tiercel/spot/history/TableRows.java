package org.tiercel.spot.history;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** A table of prices with any of the usual separators. Titles may stand above it; no row below is passed over. */
final class TableRows {
    private static final char[] SEPARATORS = {'\t', ';', '|', ','};
    private static final int MOST_ABOVE = 30;
    private static final Pattern SPACE = Pattern.compile("[\\p{Z}\\x{FEFF}\\x{200B}]");
    private static final CsvFactory CSV =
            CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

    private record Line(int number, List<String> cells) {}

    /** @param first the index of the first line of data */
    private record Layout(char separator, Columns columns, int first, List<String> header) {}

    private TableRows() {}

    static List<Row> read(String name, String text) throws BadInput {
        Optional<Layout> layout = byNames(name, text);
        if (layout.isEmpty()) {
            layout = byContent(name, text);
        }
        if (layout.isEmpty()) {
            if (text.isBlank()) {
                return List.of();
            }
            throw new BadInput(Words.printable(name)
                    + " has no column named price. Begin it with a line such as: time,flavor,price");
        }
        Columns columns = layout.get().columns();
        var lines = new ArrayList<Line>();
        read(name, text, layout.get().separator(), Integer.MAX_VALUE, lines);
        for (Line line : lines.subList(0, layout.get().first())) {
            if (line.cells().size() > 1 && Columns.guessed(line.cells()).isPresent()) {
                throw Quote.wrong(name, line.number(), "it holds a price, and stands above the names of the columns");
            }
        }
        var rows = new ArrayList<Row>();
        for (Line line : lines.subList(layout.get().first(), lines.size())) {
            if (line.cells().size() > columns.width()) {
                throw Quote.wrong(
                        name,
                        line.number(),
                        "it has %d cells, and the table %d. Put quotes around a cell that holds the separator"
                                .formatted(line.cells().size(), columns.width()));
            }
            if (layout.get().separator() == ',' && columns.maySplit(line.cells())) {
                throw Quote.wrong(name, line.number(), "its price may have a decimal comma. Write it with a point");
            }
            // Files that were joined repeat their names.
            if (!line.cells().equals(layout.get().header())) {
                rows.add(columns.row(line.number(), line.cells()));
            }
        }
        return rows;
    }

    private static Optional<Layout> byNames(String name, String text) throws BadInput {
        Optional<Layout> widest = Optional.empty();
        for (char separator : SEPARATORS) {
            List<Line> lines = start(name, text, separator);
            for (int index = 0; index < lines.size(); index++) {
                Line line = lines.get(index);
                Optional<Columns> columns = Columns.named(name, line.number(), line.cells());
                // A title such as "Spot price" is no row of names where a real one follows.
                if (columns.isPresent()
                        && (widest.isEmpty()
                                || columns.get().width()
                                        > widest.get().columns().width())) {
                    widest = Optional.of(new Layout(separator, columns.get(), index + 1, line.cells()));
                }
            }
        }
        return widest;
    }

    /** Only the first line may be no data, and only if it holds no digit. */
    private static Optional<Layout> byContent(String name, String text) {
        Optional<Layout> alone = Optional.empty();
        for (char separator : SEPARATORS) {
            List<Line> lines = start(name, text, separator);
            int first =
                    lines.size() > 1 && String.join("", lines.get(0).cells()).matches("\\D*") ? 1 : 0;
            Optional<Layout> layout = lines.stream()
                    .skip(first)
                    .findFirst()
                    .flatMap(line -> Columns.guessed(line.cells()))
                    .map(columns -> new Layout(separator, columns, first, List.of()));
            if (layout.isPresent() && layout.get().columns().width() > 1) {
                return layout;
            }
            alone = alone.isPresent() ? alone : layout;
        }
        return alone;
    }

    /** The first lines, as far as they can be read with that separator. */
    private static List<Line> start(String name, String text, char separator) {
        var lines = new ArrayList<Line>();
        try {
            read(name, text, separator, MOST_ABOVE, lines);
        } catch (BadInput e) {
            return lines;
        }
        return lines;
    }

    /** Leaves out blank lines and comments, and the blank cells at a line's end. */
    private static void read(String name, String text, char separator, int most, List<Line> lines) throws BadInput {
        int number = 1;
        try (JsonParser parser = CSV.createParser(text)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
            var cells = new ArrayList<String>();
            for (JsonToken token = parser.nextToken();
                    token != null && lines.size() < most;
                    token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING) {
                    number = cells.isEmpty() ? parser.currentTokenLocation().getLineNr() : number;
                    cells.add(SPACE.matcher(parser.getText()).replaceAll(" ").strip());
                } else if (token == JsonToken.END_ARRAY) {
                    while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
                        cells.remove(cells.size() - 1);
                    }
                    // A spreadsheet's #REF! is no comment.
                    if (!cells.isEmpty()
                            && !cells.get(0).equals("#")
                            && !cells.get(0).startsWith("# ")) {
                        lines.add(new Line(number, List.copyOf(cells)));
                    }
                    cells.clear();
                }
            }
        } catch (IOException e) {
            throw Quote.wrong(name, number, "a quote here or in the next line is not closed where its cell ends");
        }
    }
}
