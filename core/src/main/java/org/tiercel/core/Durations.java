package org.tiercel.core;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people type them: {@code 500ms}, {@code 2 min}, {@code 1h30m}. */
public final class Durations {
    private static final Duration SHORTEST = Duration.ofMillis(100);
    private static final Pattern PART = Pattern.compile(
            "(\\d{1,9}(?:\\.\\d{1,3})?) ?(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?) ?");

    private Durations() {}

    /**
     * @param longest in whole days
     * @throws BadInput with the rest of a sentence that begins with the value's name
     */
    public static Duration parse(String text, Duration longest) throws BadInput {
        if (text.matches("\\d{1,9}")) {
            throw new BadInput("needs a unit, as in %ss or %sm.".formatted(text, text));
        }
        Duration total = Duration.ZERO;
        Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
        for (int at = 0; at < part.regionEnd(); at = part.end()) {
            if (text.length() > 40 || !part.region(at, part.regionEnd()).lookingAt()) {
                throw new BadInput("must be a duration such as 500ms, 30s, 5m or 1h30m.");
            }
            total = total.plusMillis(new BigDecimal(part.group(1))
                    .multiply(
                            BigDecimal.valueOf(unit(part.group(2)).getDuration().toMillis()))
                    .longValue());
        }
        if (total.compareTo(SHORTEST) < 0 || total.compareTo(longest) > 0) {
            throw new BadInput("must be from 100ms to " + longest.toDays() + "d.");
        }
        return total;
    }

    private static ChronoUnit unit(String word) {
        return switch (word.charAt(0)) {
            case 's' -> ChronoUnit.SECONDS;
            case 'm' -> word.equals("ms") ? ChronoUnit.MILLIS : ChronoUnit.MINUTES;
            case 'h' -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
    }
}
