package org.tiercel.core;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Times, names and strangers' text, as Tiercel writes them for people. */
public final class Words {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Words() {}

    /** {@code LOST_CAST} is {@code lost-cast}: the spelling in JSON, settings, metrics and prose. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The largest unit that leaves a number of 2 or more, rounded down: {@code 90 s}, {@code 3 min}. */
    public static String of(Duration duration) {
        if (duration.toDays() >= 2) {
            return duration.toDays() + " days";
        }
        if (duration.toHours() >= 2) {
            return duration.toHours() + " h";
        }
        if (duration.toMinutes() >= 2) {
            return duration.toMinutes() + " min";
        }
        return duration.toSeconds() >= 1 ? duration.toSeconds() + " s" : duration.toMillis() + " ms";
    }

    /** The time of day, in UTC. */
    public static String of(Instant instant) {
        return TIME.format(instant);
    }

    /** {@code 1 build}, {@code 2 builds}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Spells out whatever could steer a terminal, forge a log line or reverse the text around it. */
    public static String printable(String text) {
        var result = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            switch (Character.getType(point)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    result.append("\\u%04x".formatted(point));
                default -> result.appendCodePoint(point);
            }
        });
        return result.toString();
    }

    /** One word of a command line that a person may paste into a shell, whatever the text holds. */
    public static String quoted(String text) {
        return text.matches("[\\w@%+=:,./-]+") ? text : "'" + printable(text).replace("'", "'\\''") + "'";
    }

    /** At most {@code limit} characters, the last an ellipsis where some were cut. */
    public static String shorten(String text, int limit) {
        return text.codePointCount(0, text.length()) <= limit
                ? text
                : text.substring(0, text.offsetByCodePoints(0, limit - 1)) + "…";
    }

    /** The innermost message of a failure, which is usually the one that names its cause. */
    public static String cause(Throwable failure) {
        String message = failure.getClass().getSimpleName();
        for (Throwable link = failure; link != null; link = link.getCause()) {
            message = requireNonNullElse(link.getMessage(), message);
        }
        return printable(message);
    }
}
