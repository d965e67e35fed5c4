package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

/**
 * Counts the work that a build may be waiting behind on each compute: other builds, and snapshots, which share their
 * limit where Nova runs on native threads. A slot is held until its handler returns, whatever befalls the server, so
 * this follows handlers and not requests. Counting too many only delays a finding; too few could give a wrong one.
 */
final class Slots {
    /** Where no receipt named the process, no restart can free the slot, and listings renew it for as long as it shows. */
    private static final Duration LONGEST_LISTED = Duration.ofHours(1);

    private static final Duration LONGEST_HELD = Duration.ofDays(1);

    /**
     * @param holder the request and the process of the last receipt or finish, to recognise the other half
     * @param takenAt when it was last known to be held
     * @param failedAt a build that failed keeps its slot while it calls Placement
     */
    record Slot(
            String serverId,
            @Nullable ServiceId compute,
            @Nullable String worker,
            String holder,
            Instant takenAt,
            Instant freedAt,
            Instant failedAt) {

        Slot taken(ServiceId by, @Nullable String process, String newHolder, Instant at) {
            return at.isAfter(takenAt) ? new Slot(serverId, by, process, newHolder, at, freedAt, failedAt) : this;
        }

        Slot freed(String newHolder, Instant at) {
            return new Slot(serverId, compute, worker, newHolder, takenAt, Patience.later(freedAt, at), failedAt);
        }

        Slot failed(Instant at) {
            return new Slot(serverId, compute, worker, holder, takenAt, freedAt, Patience.later(failedAt, at));
        }
    }

    private final Ledger ledger;

    Slots(Ledger ledger) {
        this.ledger = ledger;
    }

    void see(Event event) {
        if (event instanceof Event.Receipt receipt && OperationTable.takesSlot(receipt.handler())) {
            String holder = receipt.requestId() + " " + receipt.worker();
            change(
                    receipt.server().id(),
                    slot -> slot.holder().equals(holder)
                            ? slot
                            : slot.taken(receipt.service(), receipt.worker(), holder, receipt.at()));
        } else if (event instanceof Event.Finish finish && OperationTable.takesSlot(finish.handler())) {
            change(finish.server().id(), slot -> finished(slot, finish));
        } else if (event instanceof Event.Notice notice && notice.type().equals("instance.create.error")) {
            change(notice.server().id(), slot -> slot.failed(notice.at()));
        } else if (event instanceof Event.Busy busy) {
            seenAtWork(busy.serverId(), busy.host(), busy.at());
        } else if (event instanceof Event.Reading reading && reading.snapshot() != null) {
            read(reading.snapshot(), reading.at());
        }
    }

    /** A rescheduled build can begin on its next compute before the last one's handler returns. */
    private static Slot finished(Slot slot, Event.Finish finish) {
        if (slot.worker() != null && !slot.worker().equals(finish.worker())) {
            return slot;
        }
        return (finish.failed() ? slot.failed(finish.at()) : slot)
                .freed(finish.requestId() + " " + finish.worker(), finish.at());
    }

    private void read(Snapshot snapshot, Instant at) {
        Server server = snapshot.server();
        var action = snapshot.action();
        for (var step : action == null ? List.<ServerAction.Step>of() : action.steps()) {
            if (OperationTable.takesSlot(step.name()) && step.finished()) {
                ledger.slots
                        .find(server.id())
                        .ifPresent(held -> change(server.id(), slot -> slot.freed(slot.holder(), at)));
            } else if (OperationTable.takesSlot(step.name())
                    && step.host() != null
                    && OperationTable.holdsSlot(server)) {
                seenAtWork(server.id(), step.host(), at.plusMillis(1)); // After any earlier attempt's end.
            }
        }
    }

    private void seenAtWork(String serverId, String host, Instant at) {
        var compute = ServiceId.compute(host);
        change(
                serverId,
                slot -> slot.taken(compute, compute.equals(slot.compute()) ? slot.worker() : null, slot.holder(), at));
    }

    private void change(String serverId, UnaryOperator<Slot> change) {
        var never = new Slot(serverId, null, null, "", Instant.EPOCH, Instant.EPOCH, Instant.EPOCH);
        ledger.slots.put(serverId, change.apply(ledger.slots.find(serverId).orElse(never)));
    }

    /** How many each compute holds. Forgets those that have long been free. */
    Map<ServiceId, Integer> tick(Instant now) {
        var held = new HashMap<ServiceId, Integer>();
        for (Slot slot : ledger.slots.values()) {
            ServiceId compute = slot.compute();
            Duration longest = slot.worker() == null ? LONGEST_LISTED : LONGEST_HELD;
            boolean running = slot.takenAt().isAfter(slot.freedAt()) && !Patience.passed(slot.takenAt(), longest, now);
            boolean lingering = !Patience.passed(slot.failedAt(), Patience.UNWITNESSED, now);
            if (compute != null
                    && (running || lingering)
                    && ledger.livesOf(compute).replacedAt(slot.worker()).isEmpty()) {
                held.merge(compute, 1, Integer::sum);
            } else if (Patience.passed(slot.freedAt(), Patience.UNWITNESSED, now)) {
                ledger.slots.remove(slot.serverId());
            }
        }
        return held;
    }
}
