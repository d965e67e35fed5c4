package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.Call;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.rules.OperationTable;

/**
 * Has a lost cast published again, and sees the request to its end. Once the journal says that the cast may have been
 * sent, nothing here sends it, whoever approves.
 */
record Redeliverer(Cloud cloud, Casts casts, Policy policy, InstantSource clock, Gatekeeper keeper) {
    /** How long the checks may stay unanswered before the ordinary repair takes over. */
    static final Duration UNSURE = Duration.ofSeconds(30);

    static final Duration RECEIPT = Duration.ofMinutes(1);

    /** @param rival how far the request's ordinary repair could go */
    Optional<Entry> draft(LostCast lost, Look look, RepairMode rival) throws CloudException {
        RepairMode mode = policy.mode(RepairKind.REDELIVER);
        var cast = lost.among(casts);
        if (mode == RepairMode.OFF
                || cast.isEmpty()
                || objection(lost, cast.get(), look).isPresent()) {
            return Optional.empty();
        }
        String doubt = lost.doubt(requireNonNull(look.snapshot()));
        if (rival == RepairMode.AUTO && (mode != RepairMode.AUTO || doubt != null)) {
            return Optional.empty();
        }
        int servers = cast.get().servers().size();
        Finding finding = lost.finding();
        Instant now = clock.instant();
        var repair = new RepairRecord(
                lost.repairId(),
                finding.id(),
                RepairKind.REDELIVER,
                finding.subject(),
                State.PROPOSED,
                describe(finding) + (servers > 1 ? ", for all " + servers + " servers of its batch" : ""),
                "",
                List.of(Draft.call(Act.REDELIVER, describe(cast.get()))),
                now,
                now,
                null);
        return Optional.of(new Entry(repair, finding, doubt));
    }

    static String describe(Finding finding) {
        return LostCast.isInterrupted(finding)
                ? "publish the cast that its compute died with again"
                : "publish its lost cast again";
    }

    static String describe(Casts.Kept cast) {
        return "publish the cast %s of %s to the queue %s"
                .formatted(cast.method(), cast.requestId(), cast.receiver().queue());
    }

    /** Why one that waits can never run. */
    Optional<String> lapse(Entry entry) {
        return !entry.hasActed() && new LostCast(entry.finding()).among(casts).isEmpty()
                ? Optional.of(Casts.GONE)
                : Optional.empty();
    }

    void advance(Entry entry) throws Exception {
        var lost = new LostCast(entry.finding());
        try {
            if (entry.hasActed()) {
                verify(entry, lost, Look.at(cloud, entry.finding()));
            } else {
                send(entry, lost);
            }
        } catch (CloudException e) {
            if (entry.hasActed()
                    && hasPassed(
                            allowed(entry).plus(Runner.UNREACHABLE),
                            entry.call(0).sentAt())) {
                end(entry, State.FAILED, e.getMessage());
            } else if (!entry.hasActed() && hasPassed(UNSURE, entry.startedAt())) {
                end(entry, State.SKIPPED, e.getMessage());
            }
        }
    }

    private void send(Entry planned, LostCast lost) throws Exception {
        var cast = lost.among(casts);
        var objection = cast.isEmpty() ? Optional.of(Casts.GONE) : casts.objection(cast.get());
        if (objection.isEmpty()) {
            // After the slow checks, so that it is fresh.
            objection = objection(lost, cast.orElseThrow(), Look.at(cloud, planned.finding()));
        }
        if (objection.isPresent()) {
            end(planned, State.SKIPPED, objection.get());
            return;
        }
        Instant now = clock.instant();
        Entry sending = planned.staged(0, Call.Stage.SENDING, now, null);
        if (!keeper.letsBegin(planned)
                || !keeper.write(planned, sending)
                || keeper.lease().isEmpty()) {
            return;
        }
        try {
            casts.publish(cast.orElseThrow());
            keeper.write(sending, sending.staged(0, Call.Stage.DONE, now, null));
        } catch (CloudException e) {
            keeper.write(
                    sending,
                    e.outcome() == CloudException.Outcome.UNKNOWN
                            ? sending.with(State.RUNNING, "looks for the copy's receipt: " + e.getMessage(), now)
                            : planned.with(State.SKIPPED, e.getMessage(), now));
        }
    }

    /** One cast builds a whole batch, so each of its servers must still wait for it. */
    private Optional<String> objection(LostCast lost, Casts.Kept cast, Look look) throws CloudException {
        Instant oldest = clock.instant().minus(policy.maxIntentAge());
        for (String server : cast.servers()) {
            boolean own = server.equals(lost.finding().subject().id());
            var objection = lost.objection(
                    cast, own ? look : new Look(cloud.inspect(server).orElse(null), look.compute(), false), oldest);
            if (objection.isPresent()) {
                return objection.map(text -> own ? text : "for " + server + " of the same batch, " + text);
            }
        }
        return Optional.empty();
    }

    private void verify(Entry entry, LostCast lost, Look look) throws Exception {
        Finding finding = entry.finding();
        Server server = look.server();
        var action = look.action();
        Instant sentAt = entry.call(0).sentAt();
        boolean reached = Ends.isReached(finding, server);
        if (server == null || (action != null && !look.isStillAt(finding))) {
            boolean done = reached && server == null;
            finish(
                    entry,
                    done ? State.VERIFIED : State.SKIPPED,
                    (done ? "" : "the cast was published, and a later request took over: ") + look.describe());
        } else if (action == null || !lost.wasReceived(look)) {
            if (hasPassed(RECEIPT, sentAt)) {
                end(
                        entry,
                        State.FAILED,
                        "no receipt of the copy shows, and it is never sent again: " + look.describe());
            }
        } else if (isAtRest(server, action)) {
            boolean well = reached && !lost.hasFailed(action);
            finish(
                    entry,
                    well ? State.VERIFIED : State.FAILED,
                    (well ? "" : "the cast was received, but the request failed: ") + look.describe());
        } else if (hasPassed(allowed(entry), sentAt)) {
            finish(entry, State.FAILED, look.describe() + " still, after " + Words.of(allowed(entry)));
        }
    }

    /** A build has no task for a moment, and a delete none while it frees what the server held. */
    private static boolean isAtRest(Server server, ServerAction action) {
        return server.taskState() == null
                && !Set.of(OperationTable.BUILDING, "deleted").contains(server.vmState())
                && action.hasEnded();
    }

    private Duration allowed(Entry entry) {
        return requireNonNull(policy.verifyWithin().get(entry.finding().operation()));
    }

    private boolean hasPassed(Duration time, @Nullable Instant since) {
        return requireNonNull(since).plus(time).isBefore(clock.instant());
    }

    private void finish(Entry entry, State state, String note) throws Exception {
        keeper.write(
                entry,
                entry.staged(0, Call.Stage.DONE, entry.call(0).sentAt(), null).with(state, note, clock.instant()));
    }

    private void end(Entry entry, State state, String note) throws Exception {
        keeper.write(entry, entry.with(state, note, clock.instant()));
    }
}
