package org.tiercel.app.client;

import java.io.PrintWriter;
import java.time.Instant;
import java.util.Optional;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairKind;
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
                .field(Phrases.label(repair.subject()), Phrases.named(repair.subject()))
                .field("Finding", repair.findingId());
        int number = 1;
        for (var call : repair.calls()) {
            table.row("Call " + number++, call.request() + progress(call));
        }
        table.print(out);
    }

    private static String progress(RepairRecord.Call call) {
        return switch (call.stage()) {
            case PLANNED -> "";
            case SENDING -> "  [perhaps sent; outcome unknown]";
            case DONE -> call.requestId() == null ? "  [done]" : "  [done, " + call.requestId() + "]";
        };
    }

    static String state(RepairRecord repair) {
        return repair.state() == RepairRecord.State.PROPOSED && !awaitsApproval(repair)
                ? "approved"
                : Words.of(repair.state());
    }

    /** What a person must know before approving a repair that cannot be undone. */
    static Optional<String> harm(RepairRecord repair) {
        String subject = Phrases.named(repair.subject());
        if (repair.calls().stream().anyMatch(call -> call.act() == Act.DELETE)) {
            return Optional.of("This DELETES the server " + subject + ".");
        }
        return switch (repair.kind()) {
            case FENCE_HOST -> Optional.of("This CUTS THE POWER of " + subject + ", and of every guest on it.");
            case EVACUATE ->
                Optional.of("This EVACUATES " + subject
                        + ". A disk that is neither a volume nor on shared storage is LOST.");
            case RESTART_SERVICE -> Optional.of("This RESTARTS " + subject + ". Any work that it has under way fails.");
            case REDELIVER ->
                Optional.of("This SENDS THE LOST REQUEST AGAIN for " + subject
                        + ". Should the first copy turn up, it runs twice.");
            case FINISH_VOLUME_DELETE, DELETE_PORT, DELETE_IMAGE -> Optional.of("This DELETES " + subject + ".");
            case RELEASE_FLOATING_IP ->
                Optional.of("This RELEASES " + subject + ", and another project may get the address.");
            case RELEASE_ATTACHMENT ->
                Optional.of("This takes the volume FROM ITS SERVER (" + subject
                        + "). A guest that still uses the disk may lose data.");
            case FREE_ALLOCATION, MOVE_ALLOCATION ->
                Optional.of("This FREES THE ROOM that " + subject
                        + " holds. A guest that still runs there overloads its host.");
            case MATCH_GUEST ->
                repair.calls().stream().anyMatch(call -> call.act() != Act.RESET_TO_ACTIVE)
                        ? Optional.of("This STOPS OR REBOOTS " + subject + ", even if its guest runs after all.")
                        : Optional.empty();
            case END_GUEST -> Optional.of("This KILLS the guest " + subject + ".");
            case REPEAT_REQUEST,
                    ABANDON_REQUEST,
                    FAIL_VOLUME,
                    FINISH_VOLUME_EXTEND,
                    RETRY_DELETE,
                    FINISH_STOP,
                    FINISH_START,
                    FINISH_REBOOT,
                    FINISH_DELETE,
                    FAIL_BUILD,
                    DELETE_BUILD_REQUEST,
                    DISABLE_COMPUTE,
                    ENABLE_COMPUTE,
                    READMIT_HOST -> Optional.empty();
        };
    }

    static boolean canGoOn(RepairRecord repair) {
        return repair.state() == RepairRecord.State.FAILED
                && repair.kind() != RepairKind.REDELIVER
                && repair.calls().stream().anyMatch(call -> call.stage() != RepairRecord.Call.Stage.DONE);
    }

    static boolean awaitsApproval(RepairRecord repair) {
        return repair.state() == RepairRecord.State.PROPOSED && repair.approvedAt() == null;
    }
}
