package org.tiercel.spy.orders;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Happening.OrderRefused;
import org.tiercel.spy.link.Run;

/** Reports refused orders: the first of a kind at once, and those that follow it as one count. */
final class Refusals {
    static final long QUIET_MS = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(Refusals.class);

    private final Run run;
    private final Consumer<Happening> log;
    private final Map<OrderRefused.Why, OrderRefused> waiting = new EnumMap<>(OrderRefused.Why.class);
    private final Map<OrderRefused.Why, Long> quietUntil = new EnumMap<>(OrderRefused.Why.class);

    Refusals(Run run, Consumer<Happening> log) {
        this.run = run;
        this.log = log;
    }

    synchronized void add(OrderRefused.Why why, String detail) {
        waiting.merge(
                why, new OrderRefused(why, detail, 1), (old, one) -> new OrderRefused(why, detail, old.count() + 1));
        reportDue();
    }

    synchronized void reportDue() {
        for (OrderRefused refused : List.copyOf(waiting.values())) {
            if (run.uptime() >= quietUntil.getOrDefault(refused.why(), 0L)) {
                waiting.remove(refused.why());
                quietUntil.put(refused.why(), run.uptime() + QUIET_MS);
                LOG.warn(
                        "Refused {} as {}: {}",
                        Words.count(refused.count(), "order"),
                        Words.of(refused.why()),
                        refused.detail());
                log.accept(refused);
            }
        }
    }

    synchronized void reportAll() {
        quietUntil.clear();
        reportDue();
    }
}
