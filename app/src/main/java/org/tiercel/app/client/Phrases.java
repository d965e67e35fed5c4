package org.tiercel.app.client;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Times and subjects, as the commands write them. */
final class Phrases {
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern(
                    "yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Phrases() {}

    /** Never negative: through a tunnel, the service's clock may be ahead of ours. */
    static String age(Instant then, Instant now) {
        long seconds = Duration.between(then, now).toSeconds();
        return seconds < 1 ? "0 s" : Words.of(Duration.ofSeconds(seconds));
    }

    /** With its age, where there is a present to measure from. */
    static String moment(Instant then, @Nullable Instant now) {
        return MOMENT.format(then) + (now == null ? "" : " (" + age(then, now) + " ago)");
    }

    static String label(Subject subject) {
        String type = Words.of(subject.type());
        return type.substring(0, 1).toUpperCase(Locale.ROOT) + type.substring(1);
    }

    static String named(Subject subject) {
        return subject.name().equals(subject.id()) ? subject.id() : subject.name() + " (" + subject.id() + ")";
    }
}
