package org.tiercel.reconciler;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.repair.Steering;

/** The operator's side of the journal. It only records what was decided: the leader acts on it. */
final class Desk implements Steering {
    private static final Logger LOG = LoggerFactory.getLogger(Desk.class);
    private static final Pattern ID = Pattern.compile("r-[0-9a-f]{1,32}");

    private final Journal journal;
    private final InstantSource clock;

    Desk(Journal journal, InstantSource clock) {
        this.journal = journal;
        this.clock = clock;
    }

    @Override
    public List<RepairRecord> repairs() throws Refusal {
        var repairs = new ArrayList<>(
                ask(() -> journal.entries().stream().map(Entry::repair).toList()));
        Collections.reverse(repairs);
        return repairs;
    }

    @Override
    public RepairRecord approve(String repairId, @Nullable Instant seen) throws Refusal {
        return decide(
                repairId,
                "approved",
                seen,
                entry -> Optional.of(entry)
                        .filter(found ->
                                found.is(State.PROPOSED) || found.repair().canGoOn())
                        .map(found -> found.approved(clock.instant())));
    }

    @Override
    public RepairRecord reject(String repairId) throws Refusal {
        return decide(
                repairId,
                "rejected",
                null,
                entry -> Optional.of(entry)
                        .filter(found -> found.is(State.PROPOSED))
                        .map(found -> found.with(State.REJECTED, "an operator rejected it", clock.instant())));
    }

    private RepairRecord decide(
            String id, String verb, @Nullable Instant seen, Function<Entry, Optional<Entry>> decision) throws Refusal {
        while (true) {
            Optional<Entry> found = ID.matcher(id).matches() ? ask(() -> journal.read(id)) : Optional.empty();
            Entry entry = found.orElseThrow(
                    () -> new Refusal(Refusal.Why.NOT_FOUND, "there is no repair " + Words.shorten(id, 64)));
            Entry decided = decision.apply(entry)
                    .orElseThrow(() -> new Refusal(
                            Refusal.Why.WRONG_STATE,
                            "the repair %s is %s, so it cannot be %s"
                                    .formatted(id, Words.of(entry.repair().state()), verb)));
            if (seen != null && !seen.equals(entry.repair().updatedAt())) {
                throw new Refusal(
                        Refusal.Why.WRONG_STATE,
                        "the repair " + id + " has changed since you were shown it. Look at it again");
            }
            if (ask(() -> journal.replace(entry, decided, null))) {
                LOG.debug("The repair {} was {}", id, verb);
                return decided.repair();
            }
        }
    }

    @Override
    public Control control() throws Refusal {
        return ask(journal::switches).control();
    }

    @Override
    public Control pause() throws Refusal {
        return flip("paused", Journal.Switches::paused);
    }

    @Override
    public Control resume() throws Refusal {
        return flip("resumed", old -> {
            String braked = old.control().brakedBy();
            return new Journal.Switches(new Control(false, null), braked == null ? old.released() : braked);
        });
    }

    private Control flip(String verb, UnaryOperator<Journal.Switches> change) throws Refusal {
        Control control = ask(() -> journal.flip(change, null)).control();
        LOG.debug("Repairs were {}", verb);
        return control;
    }

    private <T> T ask(Callable<T> question) throws Refusal {
        return ask(journal.isAvailable(), question);
    }

    static <T> T ask(boolean available, Callable<T> question) throws Refusal {
        if (!available) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "ZooKeeper, which holds the repairs, cannot be reached");
        }
        try {
            return question.call();
        } catch (Refusal e) {
            throw e;
        } catch (Exception e) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "ZooKeeper failed: " + Words.cause(e));
        }
    }
}
