package org.tiercel.spy.log;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntConsumer;
import org.tiercel.bus.Json;
import org.tiercel.bus.Wire;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Watched;

/**
 * What logging one happening costs in each mode, beside a plain write of as many bytes. The one argument is a folder on
 * the disk to measure; without it, the temporary folder is used.
 */
public final class LogBenchmark {
    private static final int ROUNDS = 2000;
    private static final Happening CRASH = new Happening.LayerChanged(new Watched(
            "nova-compute", "4711-8841203", Watched.Condition.CRASHED, "process 4711 was killed by SIGKILL", true));

    private record Cost(double median, double p99) {}

    private LogBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        Path parent = Path.of(arguments.length > 0 ? arguments[0] : System.getProperty("java.io.tmpdir"));
        Path folder = Files.createTempDirectory(parent, "spy-log");
        try {
            Cost optimistic = log(folder, LogOptions.Mode.OPTIMISTIC);
            Cost pessimistic = log(folder, LogOptions.Mode.PESSIMISTIC);
            Cost plain = plain(folder.resolve("plain"), false);
            Cost synced = plain(folder.resolve("synced"), true);
            System.out.println(Json.MAPPER
                    .createObjectNode()
                    .put("name", "spy-log")
                    .put("figure", pessimistic.median())
                    .put("baseline", plain.median())
                    .put("unit", "microseconds a happening (median): pessimistic, beside a plain write")
                    .put("pessimistic_p99", pessimistic.p99())
                    .put("optimistic", optimistic.median())
                    .put("optimistic_p99", optimistic.p99())
                    .put("plain_synced", synced.median()));
        } finally {
            try (var files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static Cost log(Path parent, LogOptions.Mode mode) throws BadInput {
        try (var folder = SpyFolder.open(parent.resolve(Words.of(mode)))) {
            var log = SpyLog.open(folder, new LogOptions(mode, LogOptions.DEFAULT.maxSize()), Moment::now);
            return measure(round -> log.append(CRASH));
        }
    }

    private static Cost plain(Path file, boolean sync) throws IOException {
        byte[] line = Lines.write(new Wire<>(Logged.class), new Logged(1, Moment.now(), CRASH));
        try (var out = new FileOutputStream(file.toFile())) {
            return measure(round -> {
                try {
                    out.write(line);
                    if (sync) {
                        out.getFD().sync();
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    /** The first half warms up. */
    private static Cost measure(IntConsumer job) {
        var micros = new double[ROUNDS];
        for (int round = 0; round < 2 * ROUNDS; round++) {
            long start = System.nanoTime();
            job.accept(round);
            micros[round % ROUNDS] = Math.round((System.nanoTime() - start) / 100.0) / 10.0;
        }
        Arrays.sort(micros);
        return new Cost(micros[ROUNDS / 2], micros[ROUNDS * 99 / 100]);
    }
}
