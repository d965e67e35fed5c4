package org.tiercel.app.client;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.settings.Spelling;
import org.tiercel.core.Layer;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Times, names and hints, as the commands write them. */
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
        return label(subject.type());
    }

    static String label(Enum<?> constant) {
        String word = Words.of(constant);
        return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
    }

    static String named(Layer layer) {
        return layer.host() == null
                ? layer.name()
                : layer.name() + (layer.name().equals(Layer.HOST) ? " " : " on ") + layer.host();
    }

    static String named(Silence silence) {
        return silence.layer() == null ? silence.host() : silence.layer() + " on " + silence.host();
    }

    /** Empty, or a sentence with a space before it. */
    static String hint(String typed, Collection<String> known) {
        return Spelling.closest(Words.shorten(typed, 80), known)
                .map(meant -> " Did you mean " + meant + "?")
                .orElse("");
    }
}
