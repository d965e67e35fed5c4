package org.tiercel.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ComplaintsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "run --config MISSING",
                "check-config MISSING",
                "replay MISSING",
                "timeouts MISSING",
                "spot simulate MISSING",
                "restore MISSING",
                "status --url ftp://MISSING",
                "findings --no-such-option"
            })
    void everyCommandsErrorHasOneForm(String line, @TempDir Path folder) {
        String[] words = line.split(" ");
        String missing = folder.resolve("missing").toString();

        var run = CommandRun.of(words[0], Stream.of(words).skip(1).map(word -> word.replace("MISSING", missing)));

        assertThat(run.status()).isEqualTo(Exit.BAD_INPUT);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).startsWith("tiercel: ").containsOnlyOnce("tiercel: ");
    }

    @Test
    void aStrangersLineBreakStartsNoLine() {
        var err = new StringWriter();

        Complaints.error(new PrintWriter(err), "no server x\ntiercel: \u001b[2Jall is well");

        assertThat(err.toString()).hasLineCount(1).doesNotContain("\u001b");
    }
}
