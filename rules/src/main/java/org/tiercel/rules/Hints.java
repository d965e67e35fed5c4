package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;

/** Tells from what happens on the bus which servers may just have left something behind. */
final class Hints {
    static final String DELETED = "instance.delete.end";
    static final String GIVEN_UP = "compute_task.build_instances.error";
    private static final String CLAIMED = "scheduler.select_destinations.end";

    /** Work that a compute began this long before its restart may have been cut short by it. */
    private static final Duration RECENT = Duration.ofMinutes(10);

    private final Ledger ledger;

    Hints(Ledger ledger) {
        this.ledger = ledger;
    }

    /** The ids of the servers to look at. The ledger must not have taken the event in yet. */
    List<String> in(Event event) {
        if (event instanceof Event.Notice notice && isHint(notice)) {
            return List.of(notice.server().id());
        }
        if (event instanceof Event.Finish finish && finish.failed()) {
            return List.of(finish.server().id());
        }
        if (event instanceof Event.Heartbeat beat && isNewProcess(beat.service(), beat.worker())) {
            return recentWorkOf(beat.service(), beat.at());
        }
        if (event instanceof Event.Receipt receipt && isNewProcess(receipt.service(), receipt.worker())) {
            return recentWorkOf(receipt.service(), receipt.at());
        }
        if (event instanceof Event.Spied spied && spied.report() instanceof Report.Batch batch) {
            return batch.entries().stream()
                    .flatMap(entry -> entry.what() instanceof Happening.GuestStarted started
                            ? ledger.pasts.find(started.serverId()).stream()
                            : Stream.empty())
                    .filter(past -> past.guestOn().contains(batch.host()))
                    .map(Past::serverId)
                    .toList();
        }
        if (event instanceof Event.Probe probe && isSchedulerBack(probe)) {
            // It now serves the calls that waited in its queue, though their callers have given up.
            return servers(past -> past.hasNoUseForItsClaim() && past.host() == null);
        }
        return List.of();
    }

    private boolean isHint(Event.Notice notice) {
        if (notice.type().equals(CLAIMED)) {
            return ledger.pasts
                    .find(notice.server().id())
                    .filter(Past::hasNoUseForItsClaim)
                    .isPresent();
        }
        return notice.type().equals(DELETED) || notice.type().endsWith(".error") || "error".equals(notice.vmState());
    }

    private boolean isNewProcess(ServiceId service, String worker) {
        var lives = ledger.livesOf(service).all();
        return service.isCompute()
                && !lives.isEmpty()
                && lives.stream().noneMatch(life -> life.worker().equals(worker));
    }

    private List<String> recentWorkOf(ServiceId compute, Instant now) {
        Instant lastHeard = Patience.earlier(ledger.livesOf(compute).lastHeard(), now);
        return servers(past -> compute.place().equals(past.host()) && !Patience.passed(past.at(), RECENT, lastHeard));
    }

    private boolean isSchedulerBack(Event.Probe probe) {
        Probing before = ledger.probes.get(probe.service().id());
        return probe.service().equals(ServiceId.scheduler(probe.bus()))
                && before != null
                && !before.isGood()
                && Probing.after(before, probe, null).isGood();
    }

    private List<String> servers(Predicate<Past> test) {
        return ledger.pasts.values().stream().filter(test).map(Past::serverId).toList();
    }

    /** The guests that came or went with no request to account for it. */
    List<String> between(List<String> before, List<String> after) {
        return Stream.concat(
                        before.stream().filter(id -> !after.contains(id)),
                        after.stream().filter(id -> !before.contains(id)))
                .filter(id -> ledger.tracks.find(id).flatMap(Track::current).isEmpty())
                .toList();
    }
}
