package org.tiercel.stacks;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Optional;
import org.tiercel.core.BadInput;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.stacks.drivers.Driver;
import org.tiercel.stacks.placement.Placer;
import org.tiercel.stacks.placement.Seat;
import org.tiercel.stacks.template.Constraint;
import org.tiercel.stacks.template.Kind;

/** What placement must count beside the cloud's own figures: the seats that stacks were promised, and those that go. */
record EffectiveState(PlainCalls cloud, TopologyLog log, Observed observed, InstantSource clock) {
    /** For so long a compiled stack's seats wait for Heat. */
    private static final Duration HELD_FOR_HEAT = Duration.ofMinutes(15);

    /** It is read before the cloud's room is, so a server that lands in between is never left out. */
    Placer.Effective of(Revision old, Revision draft) throws BadInput, CloudException {
        var standing = new HashMap<String, String>();
        var promised = new ArrayList<Seat>();
        var freed = new ArrayList<Seat>();
        if (draft.template().constraints().isEmpty()) {
            return new Placer.Effective(standing, promised, freed);
        }
        for (Revision revision : log.all()) {
            if (revision.aim() == Revision.Aim.BY_HEAT
                    && revision.at().plus(HELD_FOR_HEAT).isBefore(clock.instant())) {
                continue;
            }
            for (var seat : revision.seats().entrySet()) {
                boolean leaves = revision.stack().equals(draft.stack())
                        && !revision.mark(seat.getKey()).equals(draft.marks().get(seat.getKey()));
                Made made = observed.of(revision, seat.getKey()).orElse(null);
                if (made != null && isCounted(made)) {
                    if (leaves
                            && !draft.retained().contains(made.mark())
                            && (made.stage() == Made.Stage.CREATING
                                    || seat.getValue().site().equals(made.site()))
                            && !made.isGoneFrom(cloud)) {
                        freed.add(seat.getValue());
                    }
                } else if (!leaves) {
                    promised.add(seat.getValue());
                }
            }
        }
        for (Constraint constraint : draft.template().constraints()) {
            for (String name : constraint.members()) {
                if (draft.mark(name).equals(old.marks().get(name)) && !standing.containsKey(name)) {
                    standing.put(name, siteOf(old, name));
                }
            }
        }
        return new Placer.Effective(standing, promised, freed);
    }

    /** Whether the cloud's own figures have it, or never will. */
    private boolean isCounted(Made made) throws CloudException {
        return made.stage() != Made.Stage.CREATING
                || (made.kind() == Kind.SERVER
                        && made.id() != null
                        && !cloud.get(PlainCalls.Api.PLACEMENT, "/allocations/" + PlainCalls.escape(made.id()))
                                .path("allocations")
                                .isEmpty());
    }

    private String siteOf(Revision old, String name) throws BadInput, CloudException {
        Made made = observed.of(old, name).orElse(null);
        Optional<String> seen =
                made == null ? Optional.empty() : made.read(cloud).map(Driver.Sight::site);
        return seen.or(() -> Optional.ofNullable(old.seats().get(name)).map(Seat::site))
                .orElseThrow(() -> new BadInput(
                        name + " has a constraint now, and is on no host yet. Wait until it has been built."));
    }
}
