package org.tiercel.app.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.bus.Json;
import org.tiercel.rules.OperationTable;

/** Replays what the lab's Nova really sent, as it was recorded and as a worse bus would have delivered it. */
class RecordingsTest {
    private static final Path FOLDER = Replayed.ROOT.resolve("lab/recordings");

    private static final Pattern TIME = Pattern.compile("(?<=\\d{4}-\\d\\d-\\d\\d[T ])\\d\\d(?=:\\d\\d:\\d\\d)");

    /** In the others no receiver began a later cast, or it had begun this one. */
    private static final Set<String> OVERTAKEN =
            Set.of("lost-action-casts", "lost-build-cast", "lost-conductor-cast", "lost-volume-casts");

    @TempDir
    Path folder;

    private record Line(Instant at, String key, JsonNode message) {
        Line after(long millis) {
            return new Line(at.plusMillis(millis), key, message);
        }

        boolean isNotification() {
            return message.has("event_type");
        }

        boolean isVersioned() {
            return message.path("payload").has("nova_object.data");
        }

        /** Only Nova has two formats. */
        boolean isKeptBy(boolean versioned) {
            return !isNotification() || isVersioned() == versioned || isCinders();
        }

        boolean isCinders() {
            return message.path("publisher_id").asText().matches("(volume|snapshot)\\..*");
        }

        /** As if its sender's clock were hours off. A reply queue belongs to one process. */
        Line skewed() {
            int hours = message.path(isNotification() ? "publisher_id" : "_reply_q")
                    .asText()
                    .hashCode();
            return new Line(
                    at,
                    key,
                    Replayed.parse(TIME.matcher(message.toString())
                            .replaceAll(hour -> "%02d"
                                    .formatted(Math.floorMod(Integer.parseInt(hour.group()) + (long) hours, 24)))));
        }

        String json() {
            return Json.MAPPER
                    .createObjectNode()
                    .put("at", at.toString())
                    .put("routing_key", key)
                    .set("body", message)
                    .toString();
        }
    }

    private static JsonNode unfinished() throws IOException {
        return Replayed.parse(Files.readString(FOLDER.resolve("unfinished.json")));
    }

    static Stream<String> recordings() throws IOException {
        return unfinished().propertyStream().map(Map.Entry::getKey);
    }

    private static List<String> expected(String name) throws IOException {
        return unfinished()
                .get(name)
                .propertyStream()
                .map(entry -> entry.getKey() + (OVERTAKEN.contains(name) ? " lost-cast" : " slow-request") + " open")
                .toList();
    }

    private static List<Line> lines(String name) throws IOException {
        try (var in = new GZIPInputStream(Files.newInputStream(FOLDER.resolve(name + ".jsonl.gz")))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(Replayed::parse)
                    .map(line -> new Line(
                            Instant.parse(line.get("at").asText()),
                            line.get("routing_key").asText(),
                            Replayed.parse(line.get("body").get("oslo.message").asText())))
                    .toList();
        }
    }

    private List<String> findings(Stream<String> lines) throws IOException {
        var replayed = Replayed.of("--json", Files.write(folder.resolve("changed.jsonl"), lines.toList()));
        assertThat(replayed.err()).isEmpty();
        return replayed.findings();
    }

    private void givesTheSame(String name, Stream<Line> changed) throws IOException {
        assertThat(findings(changed.map(Line::json))).containsExactlyInAnyOrderElementsOf(expected(name));
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void namesWhatNeverFinishedAndNothingElse(String name) throws IOException {
        var replayed = Replayed.of("--json", FOLDER.resolve(name + ".jsonl.gz"));

        assertThat(replayed.findings()).containsExactlyInAnyOrderElementsOf(expected(name));
        assertThat(replayed.err()).isEmpty();
        assertThat(replayed.status()).isEqualTo(expected(name).isEmpty() ? 0 : 1);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recordings")
    void duplicatesAndRedeliveriesChangeNothing(String name) throws IOException {
        var random = new Random(1);
        givesTheSame(
                name,
                lines(name).stream()
                        .flatMap(line ->
                                Stream.of(line.after(random.nextBoolean() ? 0 : random.nextInt(30_000)), line)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recordings")
    void neighboursThatSwapChangeNothing(String name) throws IOException {
        var random = new Random(2);
        givesTheSame(name, lines(name).stream().map(line -> line.after(random.nextInt(80))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recordings")
    void shuffledLinesAndSkewedClocksChangeNothing(String name) throws IOException {
        var lines = new ArrayList<>(lines(name));
        Collections.shuffle(lines, new Random(3));
        givesTheSame(name, lines.stream().map(Line::skewed));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recordings")
    void eitherFormatOfNotificationIsEnough(String name) throws IOException {
        var lines = lines(name);
        givesTheSame(name, lines.stream().filter(line -> line.isKeptBy(true)));
        givesTheSame(name, lines.stream().filter(line -> line.isKeptBy(false)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recordings")
    void eitherFormatNamesTheSameWithNoCallsAtAll(String name) throws IOException {
        var lines = lines(name).stream()
                .filter(line -> !line.message().has("_msg_id"))
                .toList();

        var expected = new ArrayList<>(ids(expected(name)));
        if (name.equals("healthy-oddities")) {
            // A build deleted while it was scheduled: only the conductor's calls tell that from its crash.
            expected.add("4556e082-8584-4a5d-a03c-327680498561");
        }

        for (boolean versioned : List.of(true, false)) {
            assertThat(ids(findings(lines.stream()
                            .filter(line -> line.isKeptBy(versioned))
                            .map(Line::json))))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    private static List<String> ids(List<String> findings) {
        return findings.stream().map(finding -> finding.split(" ", -1)[0]).toList();
    }

    @Test
    void aRecordingCutShortAtAnyCastNamesTheOperationThatItCarried() throws IOException {
        var lines = lines("healthy-lifecycle");
        var named = new ArrayList<String>();
        for (int i = 0; i < lines.size(); i++) {
            JsonNode message = lines.get(i).message();
            if (!message.has("_msg_id")
                    && OperationTable.byCast(message.path("method").asText()).isPresent()) {
                var cut = Files.write(
                        folder.resolve("cut.jsonl"),
                        lines.subList(0, i + 1).stream().map(Line::json).toList());
                named.add(String.join(
                        "+", Replayed.parse(Replayed.of("--json", cut).out()).findValuesAsText("operation")));
            }
        }

        assertThat(String.join(" ", named))
                .isEqualTo(
                        "create create stop start reboot reboot pause unpause suspend resume rescue unrescue snapshot"
                                + " resize resize resize resize confirm-resize migrate migrate migrate migrate revert-resize revert-resize"
                                + " live-migrate live-migrate shelve unshelve unshelve rebuild rebuild detach-interface delete");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recordings")
    void castsAndReceiptsAreEnoughForWhatReachesACompute(String name) throws IOException {
        var expected = new ArrayList<>(expected(name));
        if (name.equals("healthy-oddities")) {
            // A build with no valid host, and one deleted while it was scheduled: only notifications tell them from a
            // crash.
            expected.add("2921fefd-07e4-40e8-a474-e714180df19b slow-request open");
            expected.add("4556e082-8584-4a5d-a03c-327680498561 slow-request open");
        }

        assertThat(findings(lines(name).stream()
                        .filter(line -> !line.isNotification() || line.isCinders())
                        .map(Line::json)))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bareNotificationsNameWhatStopped(boolean enveloped) throws IOException {
        var bare = lines("compute-crash").stream()
                .filter(Line::isNotification)
                .map(line -> line.message().toString())
                .map(text -> enveloped
                        ? Json.MAPPER
                                .createObjectNode()
                                .put("oslo.version", "2.0")
                                .put("oslo.message", text)
                                .toString()
                        : text);

        assertThat(findings(bare)).hasSize(5).containsExactlyInAnyOrderElementsOf(expected("compute-crash"));
    }

    @Test
    void readsEverySampleThatNovaPublishes() throws IOException {
        Path samples = Replayed.ROOT.resolve("../shared/data/nova-notification-samples.jsonl");
        assumeTrue(Files.exists(samples), () -> "Nova's notification samples are not at " + samples);

        var replayed = Replayed.of(samples);

        assertThat(replayed.err()).isEmpty();
        assertThat(replayed.status()).isLessThan(2);
        assertThat(replayed.out()).contains(Files.readAllLines(samples).size() + " messages:");
    }
}
