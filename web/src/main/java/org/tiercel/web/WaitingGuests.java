package org.tiercel.web;

import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The reads that are held until a value of their name is published. That may be another stack's, so it is only a
 * reason to read again. Use it on the event loop alone.
 */
final class WaitingGuests {
    private final Vertx vertx;
    private final Map<String, Set<Promise<Boolean>>> byValue = new HashMap<>();

    WaitingGuests(Vertx vertx) {
        this.vertx = vertx;
    }

    /** Completes with true when the value is published, and with false after the time. Complete it to give up. */
    Promise<Boolean> await(String value, long millis) {
        Promise<Boolean> news = Promise.promise();
        byValue.computeIfAbsent(value, unused -> new HashSet<>()).add(news);
        long timer = vertx.setTimer(Math.max(1, millis), unused -> news.tryComplete(false));
        news.future().onComplete(unused -> {
            vertx.cancelTimer(timer);
            byValue.computeIfPresent(
                    value, (name, waiting) -> waiting.remove(news) && waiting.isEmpty() ? null : waiting);
        });
        return news;
    }

    void published(String value) {
        List.copyOf(byValue.getOrDefault(value, Set.of())).forEach(news -> news.tryComplete(true));
    }
}
