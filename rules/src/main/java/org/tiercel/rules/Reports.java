package org.tiercel.rules;

import java.time.Instant;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;

/** Takes in what the spies send. A happening that comes again changes nothing, and history never passes for the present. */
final class Reports {
    private final Ledger ledger;
    private final Pulses pulses;
    private final ProcessDetector processes;
    private final GuestDetector guests;
    private final Refusals refusals;

    Reports(Ledger ledger, Pulses pulses, ProcessDetector processes, GuestDetector guests, Refusals refusals) {
        this.ledger = ledger;
        this.pulses = pulses;
        this.processes = processes;
        this.guests = guests;
        this.refusals = refusals;
    }

    /** @return whether a process has just died, which must not wait for the next tick */
    boolean take(Event.Spied spied) {
        if (spied.report() instanceof Report.Beat beat && !spied.late()) {
            return beat(beat, spied.at());
        }
        return spied.report() instanceof Report.Batch batch && batch(batch, spied);
    }

    private boolean beat(Report.Beat beat, Instant at) {
        String host = beat.host();
        Instant sightSince = ledger.sights
                .find(Sources.SPIES)
                .map(sight -> sight.last().since())
                .orElse(Instant.EPOCH);
        Pulse before = ledger.pulses.get(host);
        Pulse pulse = Pulse.after(before, beat, at, sightSince);
        if (pulse.equals(before)) {
            return false;
        }
        pulses.keep(before, pulse);
        Instant sentAt = pulse.sentAt(beat, at);
        if (Patience.passed(sentAt, Patience.LIVE, at)) {
            return false;
        }
        Reception reception = ledger.receptionOf(host).reading(beat.log());
        if (!beat.run().equals(reception.leftRun())) {
            reception = reception.left(null);
        }
        boolean death = false;
        // A beat that a batch has overtaken is out of date. One that stays behind is of a log that lost its tail.
        if (beat.logged() >= reception.shown() || Patience.passed(reception.shownAt(), Patience.LIVE, sentAt)) {
            reception = beat.logged() == reception.shown() ? reception : reception.showing(beat.logged(), sentAt);
            death = processes.seeAll(host, beat.layers(), sentAt);
            if (beat.guestIds() != null) {
                guests.seeAll(host, beat.guestIds(), at);
            }
        }
        ledger.receptions.put(host, reception);
        return death;
    }

    private boolean batch(Report.Batch batch, Event.Spied spied) {
        String host = batch.host();
        Instant now = spied.at();
        var pulse = ledger.pulses.find(host);
        Instant sentAt = pulse.map(known -> known.sentAt(batch, now)).orElse(now);
        boolean live = !spied.late()
                && !batch.more()
                && !Patience.passed(sentAt, Patience.LIVE, now)
                && pulse.filter(known -> known.run().equals(batch.run())).isPresent();
        Reception reception = ledger.receptionOf(host).reading(batch.log());
        boolean death = false;
        for (Report.Entry entry : batch.entries()) {
            if (entry.number() <= reception.last()) {
                continue;
            }
            boolean news = entry.number() > reception.shown();
            reception = reception.having(entry.number());
            reception = news ? reception.showing(entry.number(), sentAt) : reception;
            Instant at = sentAt.minusMillis(entry.age());
            Happening what = entry.what();
            if (what instanceof Happening.LayerChanged change) {
                if (news) {
                    death |= processes.logged(host, change.now(), at, live, now);
                } else {
                    processes.recall(host, change.now(), at, now);
                }
            } else if (what instanceof Happening.Leaving) {
                // An earlier run's goodbye says nothing of the one that delivers it.
                reception = entry.age() <= batch.uptime() ? reception.left(batch.run()) : reception;
            } else {
                other(host, what, at, now);
            }
        }
        ledger.receptions.put(host, reception);
        return death;
    }

    private void other(String host, Happening what, Instant at, Instant now) {
        if (what instanceof Happening.WorkerDied worker) {
            processes.note(host, worker.layer(), new Evidence(at, Evidence.Source.SPY, worker.detail()));
        } else if (what instanceof Happening.GuestStarted started) {
            guests.started(host, started.serverId(), now);
        } else if (what instanceof Happening.GuestExited exited) {
            guests.exited(host, exited, at);
        } else if (what instanceof Happening.OrderRefused refused) {
            refusals.refused(host, refused, at, now);
        } else if (what instanceof Happening.Dropped dropped) {
            refusals.dropped(host, dropped, at, now);
        }
    }
}
