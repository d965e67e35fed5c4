package org.tiercel.web;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Directory;
import org.tiercel.core.Overview;
import org.tiercel.core.Trail;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.core.stack.Stacks;

/**
 * What the API reads and steers.
 *
 * @param door must not block; empty while spies cannot report yet
 * @param directory null where there is no Keystone login
 */
public record Backend(
        Overview overview,
        Steering steering,
        Silencing silencing,
        Trail trail,
        Supplier<Optional<LocalDoor>> door,
        @Nullable Directory directory,
        Supplier<Optional<Stacks>> stacks,
        Supplier<Optional<Spot>> spot) {
    /** With no stacks and no spot market. */
    public Backend(
            Overview overview,
            Steering steering,
            Silencing silencing,
            Trail trail,
            Supplier<Optional<LocalDoor>> door,
            @Nullable Directory directory) {
        this(overview, steering, silencing, trail, door, directory, Optional::empty, Optional::empty);
    }
}
