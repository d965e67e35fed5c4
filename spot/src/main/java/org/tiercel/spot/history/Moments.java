package org.tiercel.spot.history;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/**
 * Reads times as people and spreadsheets write them, in UTC unless they have an offset.
 *
 * @param order null refuses a date that could be read both ways
 */
public record Moments(@Nullable Order order) {
    /** Of a date such as 01/02/2026. */
    public enum Order {
        DAY_FIRST,
        MONTH_FIRST
    }

    private static final Pattern EPOCH = Pattern.compile("1\\d{9}(\\d{3}|\\.\\d{1,9})?");
    private static final Pattern WHOLE = Pattern.compile("""
            (?xi) (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\s+)?
            (?: (?<a>\\d{1,4}|[a-z]{3,9}) (?:st|nd|rd|th)? (?<mark>[-/.,\\s]+)
                (?<b>\\d{1,2}|[a-z]{3,9}) (?:st|nd|rd|th)? [-/.,\\s]+ (?<c>\\d{1,4})
              | (?<packed>20\\d{6}) )
            (?: (?:T|,?\\s+(?:at\\s+)?) (?<hour>\\d{1,2}) :? (?<minute>\\d\\d) (?: :? (?<second>\\d\\d) (?:[.,](?<part>\\d{1,9}))? )?
                \\s* (?<half>[ap]\\.?m\\.?)? )?
            \\s* (?:Z|UTC|GMT)? (?<offset>(?<![-/.]\\d\\d)[-+]\\d\\d(?::?\\d\\d)?)?""");

    static boolean looksLikeOne(String text) {
        return EPOCH.matcher(text).matches() || WHOLE.matcher(text).matches();
    }

    /** What the dates show, by a day that no month or year could be; null where none does. */
    static @Nullable Order orderOf(List<String> times) {
        for (String time : times) {
            Matcher parts = WHOLE.matcher(time);
            if (parts.matches() && needsOrder(parts)) {
                if (number(parts, "b") > 12) {
                    return Order.MONTH_FIRST;
                }
                if (number(parts, "a") > 12 && hasWholeYear(parts)) {
                    return Order.DAY_FIRST;
                }
            }
        }
        return null;
    }

    /** With points and a whole year, the day is always first. */
    private static boolean needsOrder(Matcher parts) {
        return parts.group("packed") == null
                && (parts.group("a") + " " + parts.group("b")).matches("\\d\\d? \\d\\d?")
                && !(parts.group("mark").startsWith(".") && hasWholeYear(parts));
    }

    private static boolean hasWholeYear(Matcher parts) {
        return parts.group("c").length() == 4;
    }

    /** @throws BadInput with a sentence that has no place and no full stop */
    public Instant parse(String text) throws BadInput {
        String shown = "the time '" + Words.shorten(text, 40) + "' ";
        if (EPOCH.matcher(text).matches()) {
            return text.length() == 13 && !text.contains(".")
                    ? Instant.ofEpochMilli(Long.parseLong(text))
                    : Instant.ofEpochSecond(Long.parseLong(text.substring(0, 10)));
        }
        Matcher parts = WHOLE.matcher(text);
        if (text.length() > 80 || !parts.matches()) {
            throw new BadInput(
                    text.isEmpty() ? "it has no time" : shown + "must be like 2026-03-01 or 2026-03-01T14:30:00Z");
        }
        try {
            String offset = parts.group("offset");
            return date(parts, shown)
                    .atTime(time(parts))
                    .toInstant(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
        } catch (DateTimeException | NumberFormatException e) {
            throw new BadInput(shown + "does not exist");
        }
    }

    private LocalDate date(Matcher parts, String shown) throws BadInput {
        if (parts.group("packed") != null) {
            int packed = number(parts, "packed");
            return LocalDate.of(packed / 10_000, packed / 100 % 100, packed % 100);
        }
        String first = parts.group("a");
        String second = parts.group("b");
        String year = parts.group("c");
        if (first.matches("\\d{4}")) {
            return LocalDate.of(number(parts, "a"), month(second), number(parts, "c"));
        }
        if (year.length() % 2 != 0) {
            throw new BadInput(shown + "needs a year of four digits");
        }
        boolean monthFirst = !first.matches("\\d+");
        if (needsOrder(parts)) {
            Order known = order != null ? order : orderOf(List.of(parts.group()));
            if (known == null && (number(parts, "a") != number(parts, "b") || !hasWholeYear(parts))) {
                throw new BadInput(
                        "%smay have the day or the %s first. Write it as 2026-03-01, or give 'spot simulate' the option --dates"
                                .formatted(shown, number(parts, "a") > 12 ? "year" : "month"));
            }
            monthFirst = known == Order.MONTH_FIRST;
        }
        return LocalDate.of(
                number(parts, "c") + (year.length() == 2 ? 2000 : 0),
                month(monthFirst ? first : second),
                Integer.parseInt(monthFirst ? second : first));
    }

    private static int month(String text) {
        return Stream.of(Month.values())
                .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .map(Month::getValue)
                .findFirst()
                .orElseGet(() -> Integer.parseInt(text));
    }

    private static LocalTime time(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (half != null) {
            if (hour > 12) {
                throw new DateTimeException("no such hour");
            }
            hour = hour % 12 + (half.matches("(?i)p.*") ? 12 : 0);
        }
        String part = parts.group("part");
        int nanos = part == null ? 0 : Integer.parseInt((part + "00000000").substring(0, 9));
        return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), nanos);
    }

    private static int number(Matcher parts, String group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
