package org.tiercel.app.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayCommandTest {
    private static final Instant NOON = Instant.parse("2026-12-25T12:00:00Z");
    private static final String STUCK = stop("a", "start", NOON);
    private static final String SLOW = "a slow-request open";

    @TempDir
    Path folder;

    private static String stop(String server, String step, Object time) {
        return """
                {"event_type": "instance.power_off.%s", "timestamp": "%s", "_context_request_id": "req-%s", \
                "payload": {"uuid": "%3$s", "display_name": "NAME", "host": "c1"}}""".formatted(step, time, server);
    }

    private static String cast(String server, Instant at) {
        return """
                {"at": "%s", "routing_key": "compute.c1", "body": {"method": "stop_instance", \
                "_context_request_id": "req-%s", "args": {"instance": {"uuid": "%2$s"}}}}""".formatted(at, server);
    }

    private static String receipt(String server, Instant at) {
        return """
                {"at": "%s", "routing_key": "conductor", "body": {"method": "object_class_action_versions", \
                "_msg_id": "1", "_reply_q": "q", "_context_request_id": "req-%s", "args": {"objname": "InstanceActionEvent", \
                "objmethod": "event_start", "args": ["%2$s", "compute_stop_instance"], "kwargs": {"host": "c1"}}}}""".formatted(at, server);
    }

    private Path file(String... lines) throws IOException {
        return Files.write(Files.createTempFile(folder, "recording", ".jsonl"), List.of(lines));
    }

    static Stream<Arguments> badLines() {
        return Stream.of(
                Arguments.of("is not JSON", "{\"password\": hunter2}"),
                Arguments.of("is not a JSON object", "[\"hunter2\"]"),
                Arguments.of("has an oslo.message that is not JSON", "{\"body\": {\"oslo.message\": \"hunter2\"}}"),
                Arguments.of("has no \"body\"", "{\"password\": \"hunter2\"}"),
                Arguments.of("has a \"timestamp\" that is not a time", stop("b", "start", "hunter2")),
                Arguments.of(
                        "holds a cast or a call, but no \"at\"",
                        cast("hunter2", NOON).replace("\"at\"", "\"time\"")),
                Arguments.of("is larger than the limit", "hunter2".repeat(1 << 20)),
                Arguments.of("is nested deeper", "{\"hunter2\":".repeat(100_000)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badLines")
    void namesABadLineWithoutQuotingItAndReadsOn(String why, String line) throws IOException {
        Path file = file("", line, STUCK);

        var replayed = Replayed.of("--json", file);

        assertThat(replayed.err())
                .startsWith("tiercel: " + file + ":2: the line " + why)
                .doesNotContain("hunter2");
        assertThat(replayed.findings()).containsExactly(SLOW);
        assertThat(replayed.status()).isEqualTo(2);
    }

    @Test
    void aTruncatedGzipGivesEveryWholeLine() throws IOException {
        var bytes = new ByteArrayOutputStream();
        Path file = folder.resolve("cut.gz");
        try (var gzip = new GZIPOutputStream(bytes, true)) {
            gzip.write((STUCK + "\n{\"event_ty").getBytes(UTF_8));
            gzip.flush();
            Files.write(file, bytes.toByteArray());
        }

        var replayed = Replayed.of("--json", file);

        assertThat(replayed.err()).startsWith("tiercel: " + file + ":2: cannot be read from here on");
        assertThat(replayed.findings()).containsExactly(SLOW);
        assertThat(replayed.status()).isEqualTo(2);
    }

    @Test
    void whatIsNoRecordingGivesNoFindings() throws IOException {
        Path prose = file("words\n".repeat(1000));

        assertThat(Replayed.of(folder.resolve("none")))
                .isEqualTo(new Replayed(2, "", "tiercel: " + folder.resolve("none") + ": there is no such file\n"));
        assertThat(Replayed.of(folder).err()).contains("is a folder");
        assertThat(Replayed.of(prose).err()).hasLineCount(21);
        assertThat(Replayed.of(file("[", STUCK, "]")).err()).contains("not an array");
        assertThat(Replayed.of(file()).err()).contains("is empty");
        assertThat(Replayed.of().status()).isEqualTo(2);
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void readsAPipe() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        var writing = Executors.newSingleThreadExecutor();
        var written = writing.submit(() -> Files.writeString(pipe, STUCK));
        writing.shutdown();

        var replayed = Replayed.of("--json", pipe);

        written.get();
        assertThat(replayed.err()).isEmpty();
        assertThat(replayed.findings()).containsExactly(SLOW);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileWithNoByteOrderMark(String charset) throws IOException {
        Path file = Files.write(folder.resolve("saved"), (STUCK + "\r\n\r\n").getBytes(charset));

        assertThat(Replayed.of("--json", file)).isEqualTo(Replayed.of("--json", file(STUCK)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileSavedOnWindows(String charset) throws IOException {
        Path file = Files.write(folder.resolve("saved"), ("\uFEFF" + STUCK + "\r\n\r\n").getBytes(charset));

        assertThat(Replayed.of("--json", file)).isEqualTo(Replayed.of("--json", file(STUCK)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-12-25 12:00:00.000000",
                "2026-12-25T13:00:00 +01:00",
                "2026-12-25 17:30:00,0+0530",
                "2026-12-25 12:00:00 UTC"
            })
    void readsATimeHoweverItIsSpelled(String noon) throws IOException {
        assertThat(Replayed.of(file(stop("a", "start", noon)))).isEqualTo(Replayed.of(file(STUCK)));
    }

    @Test
    void severalFilesAreOneTimelineAndAResolvedFindingIsNoProblem() throws IOException {
        var replayed = Replayed.of("--json", file(stop("a", "end", NOON.plusSeconds(190))), file(STUCK));

        assertThat(replayed.findings()).containsExactly("a slow-request resolved");
        assertThat(replayed.status()).isZero();
    }

    @Test
    void aHostileNameStaysText() throws IOException {
        Path file = file(STUCK.replace("NAME", "\\u001b[2J\\nforged\\u202e\\u009b%s"));

        assertThat(Replayed.of(file).out())
                .contains("\\u001b[2J\\u000aforged")
                .doesNotContain("\u001b", "\nforged", "\u202e", "\u009b");
        String json = Replayed.of("--json", file).out();
        assertThat(json).matches("[ -~\\n]*");
        assertThat(Replayed.parse(json).at("/items/0/subject/name").asText())
                .isEqualTo("\u001b[2J\nforged\u202e\u009b%s");
    }

    @Test
    void aCastIsKnownLostWhenItIsOvertakenDaysLater() throws IOException {
        Instant later = NOON.plus(Duration.ofDays(3));

        var replayed = Replayed.of(
                "--json",
                file(cast("a", NOON), cast("b", later), receipt("b", later), stop("b", "end", later.plusMillis(9))));

        assertThat(replayed.findings()).containsExactly("a slow-request resolved", "a lost-cast open");
    }

    /** A tick for each second of these months would take the best part of an hour. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void quietMonthsCostNothingAndDelayNoFinding() throws IOException {
        var lines = new ArrayList<>(List.of(STUCK));
        for (int hours = -1200; hours < 1200; hours += 4) {
            Instant at = NOON.plus(Duration.ofHours(hours)).plusSeconds(7);
            lines.addAll(List.of(stop("s" + hours, "start", at), stop("s" + hours, "end", at.plusSeconds(2))));
        }

        var replayed = Replayed.of("--json", file(lines.toArray(String[]::new)));

        assertThat(replayed.findings()).containsExactly(SLOW);
        assertThat(Replayed.parse(replayed.out()).at("/items/0/opened_at").asText())
                .isEqualTo("2026-12-25T12:03:02.000Z");
    }
}
