package org.tiercel.bus;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/**
 * Times as {@code 2026-12-25T10:15:02.114Z}. Every record has several, and the JDK's formatter takes a tenth of the
 * topology's time, so this one form has a short cut. Anything else goes to the JDK.
 */
final class Times {
    private static final DateTimeFormatter MILLIS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    private static final String FORM = "0000-00-00T00:00:00.000Z";
    private static final Instant YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z");

    private Times() {}

    static String write(Instant time) {
        if (time.isBefore(Instant.EPOCH) || !time.isBefore(YEAR_10000)) {
            return MILLIS.format(time);
        }
        var parts = LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), ZoneOffset.UTC);
        char[] text = FORM.toCharArray();
        put(text, 4, parts.getYear());
        put(text, 7, parts.getMonthValue());
        put(text, 10, parts.getDayOfMonth());
        put(text, 13, parts.getHour());
        put(text, 16, parts.getMinute());
        put(text, 19, parts.getSecond());
        put(text, 23, parts.getNano() / 1_000_000);
        return new String(text);
    }

    private static void put(char[] text, int end, int number) {
        for (int rest = number, place = end - 1; rest > 0; rest /= 10, place--) {
            text[place] = (char) ('0' + rest % 10);
        }
    }

    static Instant read(String text) {
        // The JDK takes a leap second, and 24:00.
        if (!hasTheForm(text) || number(text, 11, 13) > 23 || number(text, 17, 19) > 59) {
            return Instant.parse(text);
        }
        return LocalDateTime.of(
                        number(text, 0, 4),
                        number(text, 5, 7),
                        number(text, 8, 10),
                        number(text, 11, 13),
                        number(text, 14, 16),
                        number(text, 17, 19),
                        number(text, 20, 23) * 1_000_000)
                .toInstant(ZoneOffset.UTC);
    }

    static boolean hasTheForm(String text) {
        boolean fits = text.length() == FORM.length();
        for (int place = 0; fits && place < FORM.length(); place++) {
            char found = text.charAt(place);
            fits = FORM.charAt(place) == '0' ? found >= '0' && found <= '9' : found == FORM.charAt(place);
        }
        return fits;
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }
}
