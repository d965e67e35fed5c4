package org.tiercel.stacks;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.Topology;

/** The latest revision of each stack, as Kafka has it. */
public final class TopologyLog {
    private static final Logger LOG = LoggerFactory.getLogger(TopologyLog.class);

    /** Within Kafka's usual limit for a record. */
    private static final int LARGEST = 900_000;

    private final Vault vault;
    private final Outlet<Topology> outlet;
    private final Map<String, Revision> latest = new ConcurrentSkipListMap<>();
    private final Set<String> unreadable = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Topology inDoubt;

    public TopologyLog(Vault vault, Outlet<Topology> outlet) {
        this.vault = vault;
        this.outlet = outlet;
    }

    /** Takes each record of the topic. */
    public void accept(Topology record) {
        vault.unseal(Revision.class, record.sealed()).ifPresentOrElse(this::accept, () -> {
            if (unreadable.add(record.stack())) {
                LOG.warn(
                        "The stack {} was stored with another stack-key, and is left alone",
                        Words.printable(record.stack()));
            }
        });
    }

    private void accept(Revision revision) {
        latest.merge(revision.stack(), revision, (old, next) -> next.number() >= old.number() ? next : old);
    }

    Collection<Revision> all() {
        return latest.values();
    }

    /** How many revisions there have ever been. */
    long length() {
        return latest.values().stream().mapToLong(Revision::number).sum();
    }

    Revision of(String stack) {
        return latest.getOrDefault(stack, Revision.none(stack));
    }

    void append(Revision revision) throws Refusal {
        if (unreadable.contains(revision.stack())) {
            throw new Refusal(
                    Refusal.Why.WRONG_STATE,
                    "this stack was stored with another stack-key. Restore that file from a backup");
        }
        String sealed = vault.seal(Revision.class, revision);
        if (sealed.length() > LARGEST) {
            throw new Refusal(Refusal.Why.BAD_INPUT, "the stack is too large to store: over 600 KB when compressed");
        }
        inDoubt = new Topology(revision.stack(), revision.number(), revision.at(), sealed);
        settle();
    }

    /** For a new term. Another member may have led meanwhile, and shown the stack without that revision. */
    void dropDoubt() {
        inDoubt = null;
    }

    /** Writes again a revision that Kafka may have taken, since no plan may start from the one before it. */
    void settle() throws Refusal {
        Topology record = inDoubt;
        if (record == null) {
            return;
        }
        try {
            outlet.publish(List.of(record));
        } catch (IOException e) {
            throw new Refusal(
                    Refusal.Why.UNAVAILABLE,
                    "revision %d of %s may be in the log, and is written again before any other. %s"
                            .formatted(record.revision(), record.stack(), e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal(Refusal.Why.UNAVAILABLE, "Tiercel is stopping");
        }
        // As it will be after a restart, when it is read from the topic.
        accept(record);
        inDoubt = null;
    }
}
