package org.tiercel.app.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskWatchTest {
    @TempDir
    Path folder;

    private final Map<Path, DiskWatch.Room> disks = new HashMap<>();
    private long nanos;

    private DiskWatch watch() {
        return new DiskWatch(folder, disks::get, () -> nanos);
    }

    private String seen(DiskWatch watch, long freeMiB, long totalMiB) {
        disks.put(folder, new DiskWatch.Room(freeMiB << 20, totalMiB << 20));
        watch.look();
        return watch.obstacle().orElse("");
    }

    @ParameterizedTest
    @CsvSource({"500, 64", "10000, 500", "4000000, 1024"})
    void aTwentiethIsKeptFreeWithinBounds(long total, long reserve) {
        var watch = watch();

        assertThat(seen(watch, reserve, total)).isEmpty();
        assertThat(seen(watch, reserve - 1, total)).contains(folder + " is nearly full");
    }

    @Test
    void itEndsOnlyOnceThereIsRoomToSpare() {
        var watch = watch();

        assertThat(seen(watch, 10, 500)).endsWith("10 MiB free where 96 MiB are needed");
        assertThat(seen(watch, 95, 500)).isNotEmpty();
        assertThat(seen(watch, 96, 500)).isEmpty();
        assertThat(seen(watch, 95, 500)).isEmpty();
    }

    @Test
    void kafkaMayBeOnAnotherDisk() throws Exception {
        disks.put(Files.createDirectory(folder.resolve("kafka")), new DiskWatch.Room(0, 1L << 30));

        assertThat(seen(watch(), 400, 500)).contains("kafka is nearly full");
    }

    @Test
    void aDiskThatHangsIsAnObstacle() {
        var watch = watch();
        seen(watch, 400, 500);

        nanos += Duration.ofSeconds(30).toNanos();
        assertThat(watch.obstacle()).isEmpty();
        nanos++;
        assertThat(watch.obstacle().orElseThrow()).contains("has not answered");
    }

    @Test
    void aRealFolderIsMeasuredAndLeftAsItWasAndOneThatIsGoneIsAnObstacle() throws Exception {
        assertThat(DiskWatch.measure(folder).free()).isPositive();
        assertThat(folder).isEmptyDirectory();
        try (var watch = DiskWatch.start(folder.resolve("gone"))) {
            assertThat(watch.obstacle().orElseThrow()).contains("cannot be written", "no such file");
        }
    }
}
