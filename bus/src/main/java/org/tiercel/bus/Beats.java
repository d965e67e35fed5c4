package org.tiercel.bus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.spy.Report;

/**
 * A short cut for heartbeats, which are most of all records. A host's beat seldom differs from its last but for the
 * uptime, so the last one's JSON is kept, and is compared or copied instead of being parsed or generated. The results
 * are Jackson's, byte for byte. Safe for many threads.
 */
final class Beats {
    private static final int MOST_HOSTS = 30_000;
    private static final int LONGEST = 4096;
    private static final int MOST_DIGITS = 18;

    private static final byte[] BEAT = ascii("{\"is\":\"beat\",\"host\":\"");
    private static final byte[] UPTIME = ascii(",\"uptime\":");
    private static final byte[] SPIED = ascii("{\"is\":\"spied\",\"at\":\"");
    private static final byte[] REPORT = ascii("\",\"report\":");
    private static final byte[] LIVE = ascii(",\"late\":false}");
    private static final byte[] NO_GUESTS = ascii(",\"guest_ids\":null}");
    private static final int TIME = "0000-00-00T00:00:00.000Z".length();

    /** A beat's JSON, whose uptime is the digits from {@code start} up to {@code end}. */
    private record Known(Report.Beat beat, ByteBuffer json, int start, int end) {}

    private final Map<String, Known> lastRead = new ConcurrentHashMap<>();
    private final Map<String, Known> lastWritten = new ConcurrentHashMap<>();

    /** Null unless the bytes are a beat, or the event of a live one, as Tiercel spells them. */
    @Nullable
    Object read(Class<?> type, byte[] bytes, int from, int to) throws IOException {
        if (type == Report.class) {
            return readBeat(bytes, from, to);
        }
        int at = from + SPIED.length;
        if (type != Event.class
                || !holds(bytes, from, SPIED)
                || !holds(bytes, at + TIME, REPORT)
                || !holds(bytes, to - LIVE.length, LIVE)) {
            return null;
        }
        String time = new String(bytes, at, TIME, ISO_8859_1);
        var beat = Times.hasTheForm(time) ? readBeat(bytes, at + TIME + REPORT.length, to - LIVE.length) : null;
        try {
            return beat == null ? null : new Event.Spied(Times.read(time), beat, false);
        } catch (DateTimeException e) {
            throw new IOException(e);
        }
    }

    private Report.@Nullable Beat readBeat(byte[] bytes, int from, int to) throws IOException {
        if (to - from > LONGEST || to - from < BEAT.length || !holds(bytes, from, BEAT)) {
            return null;
        }
        int name = from + BEAT.length;
        int quote = name;
        while (quote < to && bytes[quote] != '"') {
            quote++;
        }
        Known known = lastRead.get(new String(bytes, name, quote - name, ISO_8859_1));
        long uptime = known == null ? -1 : uptimeIfAlike(known, bytes, from, to);
        if (known != null && uptime >= 0) {
            return at(known.beat(), uptime);
        }
        if (!holds(bytes, to - NO_GUESTS.length, NO_GUESTS)
                || !(Json.MAPPER.readValue(bytes, from, to - from, Report.class) instanceof Report.Beat beat)) {
            return null;
        }
        // Only of Jackson's own spelling is it certain what the digits are.
        byte[] json = Json.bytes(beat);
        if (!Arrays.equals(json, 0, json.length, bytes, from, to)) {
            return null;
        }
        remember(lastRead, beat, json);
        return beat;
    }

    /** Negative where anything else differs. */
    private static long uptimeIfAlike(Known known, byte[] bytes, int from, int to) {
        byte[] json = known.json().array();
        int start = from + known.start();
        int end = to - (json.length - known.end());
        if (end <= start
                || end - start > MOST_DIGITS
                || (bytes[start] == '0' && end - start > 1)
                || !Arrays.equals(json, 0, known.start(), bytes, from, start)
                || !Arrays.equals(json, known.end(), json.length, bytes, end, to)) {
            return -1;
        }
        long uptime = 0;
        for (int place = start; place < end; place++) {
            if (bytes[place] < '0' || bytes[place] > '9') {
                return -1;
            }
            uptime = 10 * uptime + bytes[place] - '0';
        }
        return uptime;
    }

    /** The value's JSON between the two; null unless it is a beat with no list of guests, or the event of a live one. */
    byte @Nullable [] write(byte[] before, Object value, byte[] after) {
        Event.Spied spied = value instanceof Event.Spied event && !event.late() ? event : null;
        if (!((spied == null ? value : spied.report()) instanceof Report.Beat beat)
                || beat.guestIds() != null
                || beat.host() == null) {
            return null;
        }
        Known known = lastWritten.get(beat.host());
        if (known == null || !beat.equals(at(known.beat(), beat.uptime()))) {
            remember(lastWritten, beat, Json.bytes(beat));
            return null;
        }
        byte[] json = known.json().array();
        byte[] time = spied == null ? new byte[0] : ascii(Times.write(spied.at()));
        byte[] uptime = ascii(Long.toString(beat.uptime()));
        int around = spied == null ? 0 : SPIED.length + time.length + REPORT.length + LIVE.length;
        var out = ByteBuffer.allocate(
                before.length + around + json.length - (known.end() - known.start()) + uptime.length + after.length);
        out.put(before);
        if (spied != null) {
            out.put(SPIED).put(time).put(REPORT);
        }
        out.put(json, 0, known.start()).put(uptime).put(json, known.end(), json.length - known.end());
        if (spied != null) {
            out.put(LIVE);
        }
        return out.put(after).array();
    }

    private static void remember(Map<String, Known> all, Report.Beat beat, byte[] json) {
        if (json.length > LONGEST) {
            return;
        }
        if (all.size() >= MOST_HOSTS) {
            all.clear();
        }
        // Within a string, the quotes would be escaped.
        int start = new String(json, ISO_8859_1).indexOf(new String(UPTIME, ISO_8859_1)) + UPTIME.length;
        all.put(
                beat.host(),
                new Known(
                        beat,
                        ByteBuffer.wrap(json),
                        start,
                        start + Long.toString(beat.uptime()).length()));
    }

    private static Report.Beat at(Report.Beat beat, long uptime) {
        return new Report.Beat(
                beat.host(),
                beat.run(),
                uptime,
                beat.every(),
                beat.epoch(),
                beat.addresses(),
                beat.log(),
                beat.logged(),
                beat.layers(),
                beat.guests(),
                null);
    }

    private static boolean holds(byte[] bytes, int from, byte[] text) {
        return from >= 0
                && from + text.length <= bytes.length
                && Arrays.equals(bytes, from, from + text.length, text, 0, text.length);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
