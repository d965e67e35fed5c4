package org.tiercel.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Cuts a list into pages. A cursor is the sort key of the last item given, not a count, so items that come or go
 * between two pages shift nothing.
 */
record Paging<T>(String list, Function<T, String> key, Comparator<String> order) {
    private static final int DEFAULT_LIMIT = 500;
    private static final int MAX_LIMIT = 1000;
    private static final DateTimeFormatter FIXED_WIDTH =
            new DateTimeFormatterBuilder().appendInstant(9).toFormatter(Locale.ROOT);

    static <T> Paging<T> newestFirst(String list, Function<T, Instant> time, Function<T, String> id) {
        return new Paging<>(
                list, item -> FIXED_WIDTH.format(time.apply(item)) + id.apply(item), Comparator.reverseOrder());
    }

    static <T> Paging<T> byId(String list, Function<T, String> id) {
        return new Paging<>(list, id, Comparator.naturalOrder());
    }

    /** Checks the request's {@code limit} and {@code cursor} now, before any item has been fetched. */
    Function<Stream<T>, Page<T>> select(Request request) {
        int limit = request.text("limit").map(Paging::limit).orElse(DEFAULT_LIMIT);
        Optional<String> after = request.text("cursor").map(this::keyOf);
        return items -> {
            var sorted = new TreeMap<String, T>(order);
            items.forEach(item -> sorted.put(key.apply(item), item));
            Collection<T> rest = after.map(last -> sorted.tailMap(last, false))
                    .orElse(sorted)
                    .values();
            List<T> page = rest.stream().limit(limit).toList();
            return new Page<>(page, rest.size() > limit ? cursorAfter(page.get(limit - 1)) : null);
        };
    }

    private static int limit(String text) {
        int limit = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new ApiError(400, "limit is " + ApiError.quote(text) + ", and must be from 1 to " + MAX_LIMIT);
        }
        return limit;
    }

    private String cursorAfter(T item) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString((list + " " + key.apply(item)).getBytes(UTF_8));
    }

    private String keyOf(String cursor) {
        String text;
        try {
            text = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
        } catch (IllegalArgumentException e) {
            text = "";
        }
        if (!text.startsWith(list + " ")) {
            throw new ApiError(400, "cursor must be the 'next' of an earlier page of " + list);
        }
        return text.substring(list.length() + 1);
    }
}
