package org.tiercel.alerts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;

/**
 * One event, before it is worded for a receiver.
 *
 * @param finding that of the repair, if it is about one; null where that is no longer known
 * @param before the finding as the receiver last heard of it
 * @param cause the finding at the root of its causes; null where it follows from none
 */
record Message(
        Type type,
        Instant timestamp,
        @Nullable Finding finding,
        @Nullable RepairRecord repair,
        @Nullable Finding before,
        @Nullable Finding cause) {
    enum Type {
        FINDING_OPENED,
        FINDING_UPDATED,
        FINDING_RESOLVED,
        REPAIR_PROPOSED,
        REPAIR_VERIFIED,
        REPAIR_FAILED
    }

    static Message opened(Finding finding) {
        return new Message(Type.FINDING_OPENED, finding.openedAt(), finding, null, null, null);
    }

    static Optional<Message> news(RepairRecord repair) {
        return switch (repair.state()) {
            case PROPOSED -> stillOpen(repair);
            case VERIFIED -> Optional.of(of(Type.REPAIR_VERIFIED, repair));
            case FAILED -> Optional.of(of(Type.REPAIR_FAILED, repair));
            case RUNNING, SKIPPED, REJECTED -> Optional.empty();
        };
    }

    /** A proposal that has been approved asks nothing more of anyone. */
    static Optional<Message> stillOpen(RepairRecord repair) {
        return repair.awaitsApproval() ? Optional.of(of(Type.REPAIR_PROPOSED, repair)) : Optional.empty();
    }

    private static Message of(Type type, RepairRecord repair) {
        return new Message(type, repair.updatedAt(), null, repair, null, null);
    }

    /** Such as {@code finding.opened}. */
    String name() {
        return Words.of(type).replace('-', '.');
    }

    /** Follows from the event, so that a receiver can tell a repeat, whatever caused it. */
    String id() {
        return Ids.of("msg", name(), repair != null ? repair.id() : findingId(), timestamp.toEpochMilli());
    }

    boolean isWorse() {
        return before != null && finding != null && finding.severity().compareTo(before.severity()) > 0;
    }

    String findingId() {
        return repair != null ? repair.findingId() : requireNonNull(finding).id();
    }

    /** The same for a cause, its effects and their repairs. */
    String group() {
        if (cause != null) {
            return cause.id();
        }
        return finding == null ? findingId() : requireNonNullElse(finding.causedBy(), finding.id());
    }
}
