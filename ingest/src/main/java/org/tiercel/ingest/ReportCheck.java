package org.tiercel.ingest;

import java.io.Serial;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Layer;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

/**
 * What a report must be like to reach the detectors. A seal proves who wrote it, and that spy may still be faulty or
 * in the wrong hands. Nothing is tidied: a report passes whole or not at all.
 */
final class ReportCheck {
    /** Small enough that the event made from it always fits in a Kafka record. */
    static final int MAX_BYTES = 256 << 10;

    private static final int MAX_LAYERS = 256;
    private static final int MAX_ENTRIES = 1000;
    private static final int MAX_ADDRESSES = 16;
    private static final int MAX_GUESTS = 5000;
    private static final int MAX_DETAIL = 2000;
    private static final int MAX_PROCESS = 200;

    /** Far from overflow, also when added to a time. */
    private static final long MAX_MILLIS = Duration.ofDays(36_500).toMillis();

    private static final long MAX_NUMBER = 1L << 53;
    private static final int MAX_ID = 64;
    private static final int MAX_LAYER = 100;

    private static final Pattern ADDRESS = Pattern.compile(
            "(?:\\[[\\p{XDigit}.]{0,4}:[\\p{XDigit}:.]{1,44}(?:%[\\w.-]{1,16})?]|\\w[\\w.-]{0,252}):([0-9]{1,5})");

    private static final class Flaw extends Exception {
        @Serial
        private static final long serialVersionUID = 1L;

        Flaw(String field) {
            super(field, null, false, false);
        }
    }

    private ReportCheck() {}

    /** The first field that is missing or out of bounds. */
    static Optional<String> flaw(Report report) {
        try {
            id("run", report.run());
            number("uptime", report.uptime(), 0, MAX_MILLIS);
            if (report instanceof Report.Beat beat) {
                beat(beat);
            } else if (report instanceof Report.Batch batch) {
                batch(batch);
            } else if (report instanceof Report.Answer answer) {
                id("order_id", answer.orderId());
                var outcome = present("outcome", answer.outcome());
                require("result", present("result", outcome.result()) != Outcome.Result.UNKNOWN);
                text("detail", outcome.detail(), MAX_DETAIL);
                unmet(outcome.unmet());
            }
            return Optional.empty();
        } catch (Flaw flaw) {
            return Optional.of(String.valueOf(flaw.getMessage()));
        }
    }

    private static void beat(Report.Beat beat) throws Flaw {
        number("every", beat.every(), 10, 60_000);
        number("epoch", beat.epoch(), 0, Long.MAX_VALUE);
        id("log", beat.log());
        number("logged", beat.logged(), 0, MAX_NUMBER);
        number("guests", beat.guests(), 0, MAX_GUESTS);
        for (String address : list("addresses", beat.addresses(), MAX_ADDRESSES)) {
            var parts = ADDRESS.matcher(address);
            require("addresses", parts.matches());
            number("addresses", Integer.parseInt(parts.group(1)), 1, 65_535);
        }
        var names = new HashSet<String>();
        for (Watched layer : list("layers", beat.layers(), MAX_LAYERS)) {
            watched(layer);
            require("layers", names.add(layer.layer()));
        }
        if (beat.guestIds() != null) {
            for (String id : list("guest_ids", beat.guestIds(), MAX_GUESTS)) {
                id("guest_ids", id);
            }
        }
    }

    private static void unmet(@Nullable Map<String, String> causes) throws Flaw {
        if (causes != null) {
            number("unmet", causes.size(), 0, MAX_GUESTS);
            for (var cause : causes.entrySet()) {
                id("unmet", cause.getKey());
                text("unmet", cause.getValue(), MAX_DETAIL);
            }
        }
    }

    private static void batch(Report.Batch batch) throws Flaw {
        id("log", batch.log());
        long last = 0;
        for (Report.Entry entry : list("entries", batch.entries(), MAX_ENTRIES)) {
            number("number", entry.number(), last + 1, MAX_NUMBER);
            number("age", entry.age(), 0, MAX_MILLIS);
            happening(present("what", entry.what()));
            last = entry.number();
        }
    }

    private static void happening(Happening what) throws Flaw {
        if (what instanceof Happening.LayerChanged changed) {
            watched(present("now", changed.now()));
        } else if (what instanceof Happening.WorkerDied died) {
            layer(died.layer());
            text("detail", died.detail(), MAX_DETAIL);
        } else if (what instanceof Happening.GuestStarted started) {
            id("server_id", started.serverId());
        } else if (what instanceof Happening.GuestExited exited) {
            id("server_id", exited.serverId());
            require("how", present("how", exited.how()).died() || exited.how() == Watched.Condition.STOPPED);
            text("detail", exited.detail(), MAX_DETAIL);
        } else if (what instanceof Happening.OrderRefused refused) {
            present("why", refused.why());
            text("detail", refused.detail(), MAX_DETAIL);
            number("count", refused.count(), 0, Integer.MAX_VALUE);
        } else if (what instanceof Happening.Dropped dropped) {
            number("count", dropped.count(), 0, MAX_NUMBER);
        }
    }

    private static void watched(Watched watched) throws Flaw {
        layer(watched.layer());
        text("process", watched.process(), MAX_PROCESS);
        present("condition", watched.condition());
        text("detail", watched.detail(), MAX_DETAIL);
    }

    private static void layer(String name) throws Flaw {
        word("layer", name, MAX_LAYER, sign -> sign != ':');
        require("layer", !name.equals(Layer.HOST) && !name.equals(Layer.SPY));
    }

    private static <T> List<T> list(String field, @Nullable List<T> list, int limit) throws Flaw {
        var items = present(field, list);
        require(field, items.size() <= limit && items.stream().allMatch(Objects::nonNull));
        return items;
    }

    private static void id(String field, @Nullable String text) throws Flaw {
        word(field, text, MAX_ID, sign -> Character.isLetterOrDigit(sign) || sign == '.' || sign == '_' || sign == '-');
    }

    /** Of visible ASCII. Patterns would take a quarter of the relay's time. */
    private static void word(String field, @Nullable String text, int limit, IntPredicate allowed) throws Flaw {
        String word = present(field, text);
        number(field, word.length(), 1, limit);
        for (int place = 0; place < word.length(); place++) {
            char sign = word.charAt(place);
            require(field, sign > ' ' && sign <= '~' && allowed.test(sign));
        }
    }

    private static void text(String field, @Nullable String text, int limit) throws Flaw {
        require(field, present(field, text).length() <= limit);
    }

    private static void number(String field, long number, long least, long most) throws Flaw {
        require(field, number >= least && number <= most);
    }

    private static <T> T present(String field, @Nullable T value) throws Flaw {
        if (value == null) {
            throw new Flaw(field);
        }
        return value;
    }

    private static void require(String field, boolean holds) throws Flaw {
        if (!holds) {
            throw new Flaw(field);
        }
    }
}
