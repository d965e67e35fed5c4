package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/**
 * A resource that the audit means to look at again.
 *
 * @param serverId its server, where that is known
 * @param since when the present wait began
 * @param tries the dossiers asked for since the last news, by which the wait grows
 * @param readAt when its latest dossier was read
 * @param first the look that the next one may confirm
 * @param early whether the next look follows a hint so closely that a flaw may be too young to count
 * @param attach the request whose cast makes the look needless; null where anything else calls for it
 */
record Inquiry(
        Subject subject,
        @Nullable String serverId,
        Instant since,
        long waitSeconds,
        int tries,
        Instant readAt,
        @Nullable Look first,
        boolean early,
        @Nullable String attach) {
    private static final long SHORTEST_PAUSE = 15;
    private static final long LONGEST_PAUSE = 3600;

    record Look(Finding.Reason reason, Instant at) {}

    static String key(Subject subject) {
        return Words.of(subject.type()) + "/" + subject.id();
    }

    static Inquiry of(Subject subject, @Nullable String serverId, Instant now) {
        return new Inquiry(subject, serverId, now, 0, 0, Instant.EPOCH, null, false, null);
    }

    Instant dueAt() {
        return since.plusSeconds(waitSeconds);
    }

    Inquiry dueIn(Duration wait, Instant now) {
        return new Inquiry(subject, serverId, now, wait.toSeconds(), 0, readAt, first, early, null);
    }

    Inquiry unlessCast(@Nullable String request) {
        return new Inquiry(subject, serverId, since, waitSeconds, tries, readAt, first, early, request);
    }

    Inquiry hinted() {
        return new Inquiry(subject, serverId, since, waitSeconds, tries, readAt, first, true, null);
    }

    Inquiry asked(Instant now) {
        long pause = Math.min(LONGEST_PAUSE, SHORTEST_PAUSE << Math.min(tries, 10));
        return new Inquiry(subject, serverId, now, pause, tries + 1, readAt, first, early, null);
    }

    Inquiry read(Instant at, @Nullable String owner, @Nullable Look look) {
        return new Inquiry(subject, owner, since, waitSeconds, tries, at, look, false, null);
    }
}
