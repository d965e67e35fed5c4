package org.tiercel.bus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

class BeatsTest {
    private static final Instant AT = Instant.parse("2026-01-01T00:00:00.123Z");
    private static final byte[] NOTHING = {};

    private final Beats beats = new Beats();

    private static Report.Beat beat(String run, long uptime, Watched.Condition condition, List<String> guests) {
        var layers = List.of(new Watched("nova-compute", "4711", condition, "naïve \"text\"", true));
        return new Report.Beat("h1", run, uptime, 1000, 1, List.of("h1:9475"), "log", 3, layers, 0, guests);
    }

    private static Report.Beat beat(long uptime) {
        return beat(",\"uptime\":7", uptime, Watched.Condition.RUNNING, null);
    }

    private Object read(Class<?> type, byte[] json) throws IOException {
        return beats.read(type, json, 0, json.length);
    }

    @Test
    void aRepeatedBeatIsReadAndWrittenAsJacksonWould() throws IOException {
        beats.write(NOTHING, beat(5), NOTHING);
        var first = (Report.Beat) read(Report.class, Json.bytes(beat(5)));
        for (long uptime : List.of(0L, 9L, 1000L, 1L << 53)) {
            var event = new Event.Spied(AT, beat(uptime), false);

            assertThat(beats.write(NOTHING, beat(uptime), NOTHING)).isEqualTo(Json.bytes(beat(uptime)));
            assertThat(beats.write(NOTHING, event, NOTHING)).isEqualTo(Json.bytes(event));
            assertThat(read(Event.class, Json.bytes(event))).isEqualTo(event);
            var again = (Report.Beat) read(Report.class, Json.bytes(beat(uptime)));
            assertThat(again).isEqualTo(beat(uptime));
            assertThat(again.layers()).as("it was not parsed").isSameAs(first.layers());
        }
    }

    @Test
    void anyOtherChangeComesThrough() {
        var wire = Topic.EVENTS.wire();
        for (Report.Beat beat : List.of(
                beat(1),
                beat(2),
                beat("another", 3, Watched.Condition.RUNNING, null),
                beat("another", 4, Watched.Condition.CRASHED, null),
                beat("another", 5, Watched.Condition.CRASHED, List.of("web")),
                beat("another", -6, Watched.Condition.CRASHED, null),
                beat("another", Long.MAX_VALUE, Watched.Condition.CRASHED, null))) {
            for (boolean late : List.of(false, true, false)) {
                var event = new Event.Spied(AT, beat, late);
                byte[] stored = wire.write(event);

                assertThat(new String(stored, UTF_8))
                        .isEqualTo("{\"format\":1,\"value\":" + new String(Json.bytes(event), UTF_8) + "}");
                assertThat(wire.read(stored)).isEqualTo(event);
            }
        }
    }

    @Test
    void whatItMakesOfDamagedBytesIsWhatJacksonMakesOfThem() throws IOException {
        byte[] sound = Json.bytes(new Event.Spied(AT, beat(1234), false));
        var dice = new Random(1);
        int taken = 0;
        for (int round = 0; round < 3000; round++) {
            read(Event.class, sound);
            byte[] damaged = sound.clone();
            damaged[dice.nextInt(damaged.length)] = (byte) "0019-\" ,}e".charAt(dice.nextInt(10));
            Object quick;
            try {
                quick = read(Event.class, damaged);
            } catch (IOException refused) {
                continue;
            }
            if (quick != null) {
                taken++;
                assertThat(quick).isEqualTo(Json.MAPPER.readValue(damaged, Event.class));
            }
        }
        assertThat(taken).isPositive();
    }
}
