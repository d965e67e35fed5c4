package org.tiercel.alerts;

import java.time.Instant;
import java.util.Optional;
import org.tiercel.bus.Json;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Ids;
import org.tiercel.core.repair.RepairRecord;

/**
 * What one webhook says.
 *
 * @param id follows from the event, so that a receiver can tell a repeat, whatever caused it
 */
record Message(String id, String type, Instant timestamp, Object data) {
    private record Body(String type, Instant timestamp, Object data) {}

    static Optional<Message> news(FindingChange change) {
        return switch (change.change()) {
            case OPENED -> Optional.of(opened(change.finding()));
            case UPDATED -> Optional.empty();
            case RESOLVED -> Optional.of(of("finding.resolved", change.finding().id(), change.at(), change.finding()));
        };
    }

    static Optional<Message> news(RepairRecord repair) {
        return switch (repair.state()) {
            case PROPOSED -> stillOpen(repair);
            case VERIFIED -> Optional.of(of("repair.verified", repair.id(), repair.updatedAt(), repair));
            case FAILED -> Optional.of(of("repair.failed", repair.id(), repair.updatedAt(), repair));
            case RUNNING, SKIPPED, REJECTED -> Optional.empty();
        };
    }

    /** What a new receiver is told of a finding whose last change was this. */
    static Optional<Message> stillOpen(FindingChange change) {
        return Optional.of(change.finding()).filter(Finding::isOpen).map(Message::opened);
    }

    /** A proposal that has been approved asks nothing more of anyone. */
    static Optional<Message> stillOpen(RepairRecord repair) {
        return repair.state() == RepairRecord.State.PROPOSED && repair.approvedAt() == null
                ? Optional.of(of("repair.proposed", repair.id(), repair.updatedAt(), repair))
                : Optional.empty();
    }

    private static Message opened(Finding finding) {
        return of("finding.opened", finding.id(), finding.openedAt(), finding);
    }

    private static Message of(String type, String about, Instant at, Object data) {
        return new Message(Ids.of("msg", type, about, at.toEpochMilli()), type, at, data);
    }

    byte[] body() {
        return Json.bytes(new Body(type, timestamp, data));
    }
}
