package org.tiercel.spot.ledger;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.tiercel.core.Words;
import org.tiercel.core.spot.BillLine;

/** A bill as CSV, in which no name can be taken for a formula. */
public final class BillCsv {
    /** Also after a semicolon, where a spreadsheet in much of Europe begins a new cell whatever the quotes say. */
    private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[\\s\\p{Z}\"]*[=+\\-@＝＋－＠])");

    private BillCsv() {}

    public static String of(List<BillLine> lines, boolean detail) {
        var text = new StringBuilder("project_id,server_id,name,flavor,from,to,seconds,outbid_seconds,")
                .append(detail ? "bid,price," : "")
                .append("amount\r\n");
        for (BillLine line : lines) {
            var cells = new ArrayList<>(List.of(
                    text(line.projectId()),
                    text(line.serverId()),
                    text(line.name()),
                    text(line.flavor()),
                    line.from().toString(),
                    line.to().toString(),
                    String.valueOf(line.seconds()),
                    String.valueOf(line.outbidSeconds())));
            if (detail) {
                cells.add(requireNonNull(line.bid()).toPlainString());
                cells.add(requireNonNull(line.price()).toPlainString());
            }
            cells.add(line.amount().toPlainString());
            text.append(String.join(",", cells)).append("\r\n");
        }
        return text.toString();
    }

    private static String text(String cell) {
        return '"' + FORMULA.matcher(Words.printable(cell)).replaceAll("$1'").replace("\"", "\"\"") + '"';
    }
}
