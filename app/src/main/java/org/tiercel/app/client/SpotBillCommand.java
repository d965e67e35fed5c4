package org.tiercel.app.client;

import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.OutputFile;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.app.spot.Converters;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.spot.BillLine;
import org.tiercel.spot.ledger.BillCsv;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "bill", description = "Print what each spot server owes, as CSV.")
public final class SpotBillCommand extends ClientCommand {
    /** Without it, Excel reads a file in the machine's own code page. */
    private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);

    @Option(
            names = "--from",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "The period's first second, such as 2026-03-01, in UTC. Default: the ledger's first.")
    private @Nullable Instant from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "The first second after the period, such as 2026-04-01. Default: now.")
    private @Nullable Instant to;

    @Option(names = "--project", paramLabel = "ID", description = "Only the servers of this project.")
    private @Nullable String project;

    @Option(names = "--detail", description = "A row for each stretch at one bid and price, and not for each server.")
    private boolean detail;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Write the CSV to this file, marked as UTF-8 for Excel.")
    private @Nullable Path file;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        if (json && file != null) {
            throw new ClientError(Why.WRONG_USE, "--out writes CSV. For JSON, redirect the output.");
        }
        var filters = new HashMap<String, String>();
        if (from != null) {
            filters.put("from", from.toString());
        }
        if (to != null) {
            filters.put("to", to.toString());
        }
        if (project != null) {
            filters.put("project", project);
        }
        List<BillLine> lines = api.bill(filters, detail);
        if (lines.isEmpty() && project != null) {
            warn("that project has no charges in the period. --project takes an id, and not a name.");
        }
        if (json) {
            printJsonList(lines);
        } else if (file == null) {
            out().print(BillCsv.of(lines, detail));
        } else {
            try {
                OutputFile.write(file, BYTE_ORDER_MARK + BillCsv.of(lines, detail));
            } catch (BadInput e) {
                throw new ClientError(Why.WRONG_USE, e.getMessage());
            }
            say("Wrote " + Words.count(lines.size(), "row") + " to " + file + ".");
        }
        return Exit.SUCCESS;
    }
}
