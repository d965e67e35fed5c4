package org.tiercel.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    @ParameterizedTest
    @CsvSource({
        "PT0.999S, 999 ms",
        "PT1S, 1 s",
        "PT119S, 119 s",
        "PT2M, 2 min",
        "PT119M, 119 min",
        "PT47H, 47 h",
        "P2D, 2 days"
    })
    void aDurationTakesTheLargestUnitThatLeavesTwo(Duration duration, String words) {
        assertThat(Words.of(duration)).isEqualTo(words);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, '\n', '\r', 0x1b, 0x7f, 0x9b, 0x2028, 0x2029, 0x202e})
    void spellsOutWhatCouldSteerATerminal(int point) {
        assertThat(Words.printable("é" + Character.toString(point) + "鷹🦅")).isEqualTo("é\\u%04x鷹🦅".formatted(point));
    }

    @Test
    void shortensByWholeCharacters() {
        assertThat(Words.shorten("🦅🦅🦅", 3)).isEqualTo("🦅🦅🦅");
        assertThat(Words.shorten("🦅🦅🦅🦅", 3)).isEqualTo("🦅🦅…");
    }

    @Test
    void theCauseIsTheInnermostMessage() {
        assertThat(Words.cause(new IOException("outer", new IOException("in\nner", new IOException()))))
                .isEqualTo("in\\u000aner");
        assertThat(Words.cause(new IOException())).isEqualTo("IOException");
    }

    @Test
    void spellsConstantsCountsAndTimes() {
        assertThat(Words.of(Finding.Kind.LOST_CAST)).isEqualTo("lost-cast");
        assertThat(Stream.of(0, 1, 2).map(number -> Words.count(number, "build")))
                .containsExactly("0 builds", "1 build", "2 builds");
        assertThat(Words.of(Instant.parse("2026-12-25T23:15:02+01:00"))).isEqualTo("22:15:02.000");
    }
}
