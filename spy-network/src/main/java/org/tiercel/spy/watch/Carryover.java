package org.tiercel.spy.watch;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries layers and guests from one run of the spy to the next. Callers hold the monitor of {@link Layers}. */
record Carryover(Proc proc, Exits exits, Layers layers, Guests guests, WatchOptions options) {
    /** Tells only of what has changed meanwhile. */
    void restore(Recall.State state, List<Candidate> candidates) {
        for (Slot.Saved saved : state.layers()) {
            var slot = new Slot(saved);
            boolean watched = slot.watch != null && saved.watchHash() == watchHash(slot.watch);
            Tenant tenant = slot.tenant;
            boolean discovered = options.discover()
                    && tenant != null
                    && tenant.service()
                    && (slot.watch == null
                            || (tenant.compute() && options.host().equals(tenant.host())));
            if (watched || discovered) {
                slot.watch = watched ? slot.watch : null;
                layers.add(slot);
            }
        }
        state.guests().forEach(guest -> guests.add(guest.pid(), guest.serverId()));
        layers.publish();
        layers.all().forEach(slot -> resume(slot, candidates));
        for (Guests.Saved guest : state.guests()) {
            if (!exits.watch(guest.pid(), false)) {
                guests.exited(new Ending(guest.pid(), Ending.UNKNOWN));
            }
        }
    }

    private void resume(Slot slot, List<Candidate> candidates) {
        slot.copies.removeIf(copy -> !exits.watch(copy.pid(), true));
        Tenant tenant = slot.living();
        if (tenant != null && !exits.watch(tenant.pid(), true)) {
            Optional<Tenant> successor = candidates.stream()
                    .map(Candidate::tenant)
                    .filter(other -> other.compute()
                            && !other.forkOf(tenant)
                            && other.host() != null
                            && other.host().equals(tenant.host()))
                    .findFirst();
            if (tenant.compute()
                    && slot.copies.isEmpty()
                    && successor.isPresent()
                    && exits.watch(successor.get().pid(), true)) {
                // Its new incarnation says all that is known: nova-compute is not called exited while one runs.
                slot.depart(proc.afterEveryStart(), false);
                layers.adopt(slot, successor.get());
            } else {
                layers.exited(new Ending(tenant.pid(), Ending.UNKNOWN));
            }
        }
        layers.reviewRestartable(slot);
    }

    /** Changes with what the watch looks for, since a process remembered for another text may not answer to it. */
    private int watchHash(@Nullable String name) {
        return options.watches().stream()
                .filter(watch -> watch.layer().equals(name))
                .mapToInt(watch -> (watch.text() + "\0" + watch.pattern() + "\0" + watch.pidFile()).hashCode() | 1)
                .findFirst()
                .orElse(0);
    }

    Recall.State state(String bootId) {
        var saved = layers.all().stream()
                .map(slot -> slot.save(watchHash(slot.watch)))
                .toList();
        return new Recall.State(bootId, options.host(), saved, guests.save());
    }
}
