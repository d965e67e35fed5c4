package org.tiercel.rules;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Subject;

/**
 * What Tiercel saw OpenStack do for one server, which no API tells afterwards.
 *
 * @param at when the last of it was seen
 * @param host the compute that last began work on it
 * @param ports those that Nova made itself
 * @param images those whose request was seen to die
 */
record Past(
        String serverId,
        Instant at,
        @Nullable String host,
        Build build,
        boolean deleted,
        List<String> ports,
        List<String> images) {
    private static final int MOST_IDS = 64;

    enum Build {
        UNSEEN,
        SCHEDULED,
        /** By the conductor, so that no cast can still arrive. */
        GIVEN_UP
    }

    static Past of(String serverId, Instant at) {
        return new Past(serverId, at, null, Build.UNSEEN, false, List.of(), List.of());
    }

    Past seenAt(Instant when) {
        return new Past(serverId, when, host, build, deleted, ports, images);
    }

    Past on(String compute) {
        return new Past(serverId, at, compute, build, deleted, ports, images);
    }

    Past with(Build stage) {
        return new Past(serverId, at, host, stage, deleted, ports, images);
    }

    Past gone() {
        return new Past(serverId, at, host, build, true, ports, images);
    }

    /** Nova empties its cache before it has deleted the ports, so one that is no longer listed stays. */
    Past plugged(Event.Plugged news) {
        var made = latest(news.made(), ports).filter(id -> !news.brought().contains(id));
        return new Past(serverId, at, host, build, deleted, made.toList(), images);
    }

    Past abandoning(String imageId) {
        return new Past(
                serverId,
                at,
                host,
                build,
                deleted,
                ports,
                latest(List.of(imageId), images).toList());
    }

    private static Stream<String> latest(List<String> news, List<String> known) {
        return Stream.concat(news.stream(), known.stream()).distinct().limit(MOST_IDS);
    }

    /** Whether OpenStack made this for the server, and will never come back to it. */
    boolean forgot(Subject thing) {
        return switch (thing.type()) {
            case PORT -> deleted && ports.contains(thing.id());
            case ALLOCATION -> thing.id().equals(serverId) && hasNoUseForItsClaim();
            case GUEST, ATTACHMENT -> deleted;
            case IMAGE -> images.contains(thing.id());
            default -> false;
        };
    }

    boolean hasNoUseForItsClaim() {
        return build == Build.GIVEN_UP || (build == Build.SCHEDULED && deleted);
    }
}
