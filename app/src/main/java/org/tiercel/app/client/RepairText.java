package org.tiercel.app.client;

import java.io.PrintWriter;
import java.time.Instant;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;

/** A repair, with its exact calls. */
final class RepairText {
    private RepairText() {}

    static void print(PrintWriter out, RepairRecord repair, Instant now) {
        out.println(Words.printable("Repair " + repair.id() + ": " + repair.summary()));
        var table = Table.indented()
                .field("State", state(repair) + ", " + Phrases.age(repair.updatedAt(), now) + " ago")
                .field("Note", repair.note())
                .field("Kind", Words.of(repair.kind()))
                .field(Phrases.label(repair.subject()), repair.subject().label())
                .field("Finding", repair.findingId());
        int number = 1;
        for (var call : repair.calls()) {
            table.row("Call " + number++, call.request() + progress(call, repair));
        }
        table.print(out);
    }

    private static String progress(RepairRecord.Call call, RepairRecord repair) {
        return switch (call.stage()) {
            case PLANNED -> repair.state() == RepairRecord.State.FAILED ? "  [not made]" : "";
            case SENDING -> "  [perhaps sent; outcome unknown]";
            case DONE -> call.requestId() == null ? "  [done]" : "  [done, " + call.requestId() + "]";
        };
    }

    static String state(RepairRecord repair) {
        return repair.state() == RepairRecord.State.PROPOSED && !repair.awaitsApproval()
                ? "approved"
                : Words.of(repair.state());
    }
}
