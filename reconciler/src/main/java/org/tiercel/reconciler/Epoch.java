package org.tiercel.reconciler;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.tiercel.bus.Wire;

/** Numbers the terms of the lease, so that a spy can tell a deposed leader's order. */
final class Epoch {
    private record Term(String lease, long number) {}

    private final Register<Long> stored;
    private final Supplier<Optional<String>> lease;
    private final InstantSource clock;
    private volatile Term term = new Term("", 0);

    Epoch(CuratorFramework zookeeper, Supplier<Optional<String>> lease, InstantSource clock) {
        stored = new Register<>(zookeeper, "/epoch", new Wire<>(Long.class), 0L);
        this.lease = lease;
        this.clock = clock;
    }

    /** The clock keeps a number growing even after ZooKeeper has lost its data. */
    static long after(long number, Instant now) {
        return Math.max(number + 1, now.toEpochMilli());
    }

    void round() throws Exception {
        var held = lease.get();
        if (held.isPresent() && !held.get().equals(term.lease())) {
            term = new Term(held.get(), stored.change(old -> after(old, clock.instant()), held.get()));
        }
    }

    /** 0 when not leading. */
    long number() {
        Term known = term;
        return lease.get().filter(known.lease()::equals).isPresent() ? known.number() : 0;
    }
}
