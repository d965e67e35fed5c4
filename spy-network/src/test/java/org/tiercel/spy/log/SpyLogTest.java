package org.tiercel.spy.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.BadInput;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Happening.Dropped;
import org.tiercel.core.spy.Happening.GuestStarted;

class SpyLogTest {
    private static final LogOptions QUICK = new LogOptions(LogOptions.Mode.OPTIMISTIC, 64 << 20);
    private static final LogOptions SMALL = new LogOptions(LogOptions.Mode.OPTIMISTIC, 64 << 10);

    @TempDir
    Path path;

    private SpyFolder folder;

    @BeforeEach
    void lock() throws BadInput {
        folder = SpyFolder.open(path);
    }

    @AfterEach
    void unlock() {
        folder.close();
    }

    @ParameterizedTest
    @EnumSource(LogOptions.Mode.class)
    void resumesAfterTheLastAcknowledgedNumber(LogOptions.Mode mode) throws Exception {
        var options = new LogOptions(mode, 1 << 20);
        var before = open(options);
        append(before, 5);
        before.acknowledge(2);

        var after = open(options);

        assertThat(after.id()).isEqualTo(before.id());
        assertThat(after.logged()).isEqualTo(5);
        assertThat(drain(after))
                .extracting(Logged::number, Logged::what)
                .containsExactly(tuple(3L, guest(3)), tuple(4L, guest(4)), tuple(5L, guest(5)));
        assertThat(open(options).logged()).isEqualTo(5);
    }

    @Test
    void neverUsesANumberAgainAfterALossOfPowerAteWhatWasSent() throws Exception {
        var before = open(QUICK);
        append(before, 3);
        drain(before);
        Files.delete(segments().get(0));
        Files.delete(path.resolve("acknowledged"));

        var after = open(QUICK);

        assertThat(after.id()).isEqualTo(before.id());
        assertThat(after.append(guest(1))).isGreaterThan(3);
    }

    @Test
    void survivesACutAtEveryByte() throws Exception {
        append(open(QUICK), 3);
        Path file = segments().get(0);
        byte[] whole = Files.readAllBytes(file);
        int line = whole.length / 3;
        for (int length = 0; length <= whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            int intact = (length + 1) / line; // A record needs no newline after it.

            var contents = Segment.in(path).get(0).read(0);

            assertThat(contents.records())
                    .extracting(Logged::what)
                    .as("cut at %d", length)
                    .isEqualTo(guests(1, intact));
            assertThat(contents.lost()).as("cut at %d", length).isEqualTo(length > intact * line ? 1 : 0);
        }
    }

    @Test
    void aFlippedBitCostsAtMostTwoRecordsAndAltersNone() throws Exception {
        append(open(QUICK), 4);
        Path file = segments().get(0);
        byte[] whole = Files.readAllBytes(file);
        int line = whole.length / 4;
        for (int bit = line * 8; bit < 2 * line * 8; bit++) {
            byte[] damaged = whole.clone();
            damaged[bit / 8] ^= (byte) (1 << (bit % 8));
            Files.write(file, damaged);
            boolean newline = bit / 8 == 2 * line - 1;

            var contents = Segment.in(path).get(0).read(0);

            assertThat(contents.records())
                    .extracting(Logged::what)
                    .as("bit %d", bit)
                    .isEqualTo(newline ? List.of(guest(1), guest(4)) : List.of(guest(1), guest(3), guest(4)));
            assertThat(contents.lost()).isEqualTo(newline ? 2 : 1);
        }
    }

    @Test
    void tellsOnceOfDamageButNotOfDamageToWhatWasSent() throws Exception {
        var before = open(QUICK);
        append(before, 6);
        before.acknowledge(2);
        Path file = segments().get(0);
        String text = Files.readString(file).replace("guest-1", "guest-x").replace("guest-4", "guest-x");
        Files.writeString(file, text.substring(0, text.length() - 20) + "\0".repeat(500));

        var after = open(QUICK);
        after.append(guest(7));

        assertThat(drain(after)).extracting(Logged::what).containsExactly(guest(3), guest(5), guest(7), new Dropped(2));
        assertThat(drain(open(QUICK))).isEmpty();
    }

    @Test
    void aFullLogDropsItsOldestAndAccountsForEveryOne() throws Exception {
        var log = open(SMALL);
        for (int i = 1; i <= 2000; i++) {
            log.append(guest(i));
            if (i % 10 == 0) {
                assertThat(sizeOnDisk()).isLessThan(SMALL.maxSize() + 500);
            }
        }

        List<Logged> kept = drain(open(SMALL));

        int lost = (int) dropped(kept);
        assertThat(lost).isPositive();
        assertThat(withoutDropped(kept)).isEqualTo(guests(lost + 1, 2000));
    }

    @Test
    void collectsWhatIsAcknowledged() throws Exception {
        var log = open(SMALL);
        append(log, 200);
        assertThat(segments()).hasSizeGreaterThan(3);

        assertThat(drain(log)).extracting(Logged::what).isEqualTo(guests(1, 200));
        assertThat(segments()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void deliversEverythingInOrderThroughRandomCrashes(long seed) throws Exception {
        var dice = new Random(seed);
        var options = new LogOptions(LogOptions.Mode.OPTIMISTIC, 256 << 10);
        var log = open(options);
        var received = new LinkedHashMap<Long, Happening>();
        int appended = 0;
        for (int step = 0; step < 1500; step++) {
            int roll = dice.nextInt(150);
            if (roll == 0) {
                log = open(options);
            } else if (roll < 10) {
                for (Logged record : log.pending(1 + dice.nextInt(30))) {
                    assertThat(received.computeIfAbsent(record.number(), number -> record.what()))
                            .isEqualTo(record.what());
                    if (roll > 2) {
                        log.acknowledge(record.number());
                    }
                }
            } else {
                log.append(guest(++appended));
            }
        }
        drain(log).forEach(record -> received.putIfAbsent(record.number(), record.what()));

        assertThat(List.copyOf(received.keySet())).isSorted();
        assertThat(List.copyOf(received.values())).isEqualTo(guests(1, appended));
    }

    @Test
    void keepsWhatTheDiskRefusesAndWritesItLater() throws Exception {
        var log = open(QUICK);
        Path obstacle = Files.createDirectory(path.resolve("000000000000000001.log"));
        append(log, 2);
        assertThat(log.pending(10)).extracting(Logged::what).isEqualTo(guests(1, 2));

        Files.delete(obstacle);
        log.append(guest(3));

        assertThat(drain(open(QUICK))).extracting(Logged::what).isEqualTo(guests(1, 3));
    }

    @Test
    void aFolderThatCannotBeMadeLeavesABoundedLogInMemory() throws Exception {
        try (var unusable =
                SpyFolder.open(Files.createFile(path.resolve("file")).resolve("data"))) {
            var log = SpyLog.open(unusable, LogOptions.DEFAULT, Moment::now);
            append(log, 10_000);

            List<Logged> kept = drain(log);

            assertThat(dropped(kept)).isPositive();
            assertThat(withoutDropped(kept)).isEqualTo(guests((int) dropped(kept) + 1, 10_000));
            assertThat(SpyLog.open(unusable, LogOptions.DEFAULT, Moment::now).id())
                    .isNotEqualTo(log.id());
        }
    }

    @Test
    void keepsItsIdWhileOneCopyIsSoundAndThenBeginsAfresh() throws Exception {
        var log = open(QUICK);
        append(log, 3);
        log.acknowledge(1);
        Path claimed = path.resolve("claimed");
        Files.writeString(claimed, Files.readString(claimed).replaceFirst("number", "nimber"));
        assertThat(open(QUICK).id()).isEqualTo(log.id());

        Files.writeString(claimed, "");
        var afresh = open(QUICK);

        assertThat(afresh.id()).isNotEqualTo(log.id());
        assertThat(drain(afresh)).extracting(Logged::number, Logged::what).containsExactly(tuple(1L, new Dropped(2)));
    }

    @Test
    void leavesTheLogOfALaterReleaseAlone() throws Exception {
        String json = "{\"format\":2,\"value\":{}}";
        var checksum = new CRC32C();
        checksum.update(json.getBytes(UTF_8));
        Files.writeString(path.resolve("claimed"), "%08x %s\n".formatted(checksum.getValue(), json));

        assertThatThrownBy(() -> open(QUICK)).isInstanceOf(BadInput.class).hasMessageContaining("format 2");
    }

    @Test
    void oneFolderHoldsOneSpy() throws Exception {
        assertThatThrownBy(() -> SpyFolder.open(path))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("Another spy is using " + path);

        folder.close();
        folder = SpyFolder.open(path);
        folder.requireLock();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "the wall clock is ignored within a boot, a, 1500, 1, 500",
        "it is used across a reboot, b, 200, 69000, 60000",
        "but what came before a boot is no younger than the boot, b, 200, 1, 200",
        "no age is negative, a, 999, 9000, 0"
    })
    void ages(String story, String boot, long sinceBoot, long wall, long age) {
        assertThat(new Moment("a", 1000, 9000).ageAt(new Moment(boot, sinceBoot, wall)))
                .as(story)
                .isEqualTo(age);
    }

    /** Nothing is closed first, as after a crash. */
    private SpyLog open(LogOptions options) throws BadInput {
        return SpyLog.open(folder, options, () -> new Moment("boot", 1, 2));
    }

    private static Happening guest(int number) {
        return new GuestStarted("guest-" + number + "-".repeat(80));
    }

    private static List<Happening> guests(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(SpyLogTest::guest).toList();
    }

    private static void append(SpyLog log, int count) {
        guests(1, count).forEach(log::append);
    }

    private static List<Logged> drain(SpyLog log) {
        var all = new ArrayList<Logged>();
        for (var page = log.pending(50); !page.isEmpty(); page = log.pending(50)) {
            all.addAll(page);
            log.acknowledge(page.get(page.size() - 1).number());
        }
        return all;
    }

    private static long dropped(List<Logged> records) {
        return records.stream()
                .mapToLong(record -> record.what() instanceof Dropped dropped ? dropped.count() : 0)
                .sum();
    }

    private static List<Happening> withoutDropped(List<Logged> records) {
        return records.stream()
                .map(Logged::what)
                .filter(what -> !(what instanceof Dropped))
                .toList();
    }

    private List<Path> segments() throws IOException {
        try (var files = Files.list(path)) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .sorted()
                    .toList();
        }
    }

    private long sizeOnDisk() throws IOException {
        return segments().stream().mapToLong(file -> file.toFile().length()).sum();
    }
}
