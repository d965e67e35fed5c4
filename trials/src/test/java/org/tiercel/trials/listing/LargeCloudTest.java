package org.tiercel.trials.listing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Budget;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.OpenStack;
import org.tiercel.rules.audit.Audit;

/** Lists and surveys 10,000 hosts and 500,000 servers, through the real client, in a heap that must suffice. */
@Tag("long")
class LargeCloudTest {
    @Test
    void fitsInAThirdOfTwoGibibytes() throws Exception {
        var process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-Xmx680m",
                        "-Xmn64m",
                        "-XX:+UseSerialGC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Dsun.net.httpserver.nodelay=true",
                        Run.class.getName(),
                        "10000")
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        System.out.print(output);

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output).contains("500000 servers", "changes: EVERY_CELL, 4 calls", "gaps: []", "suspects: 1");
    }

    static final class Run {
        private Run() {}

        public static void main(String[] arguments) throws Exception {
            var calls = new AtomicInteger();
            try (var paper = new PaperCloud(Integer.parseInt(arguments[0]))) {
                var cloud = new OpenStack(
                        CloudConfig.load(null, paper.login()),
                        Duration.ofMinutes(1),
                        new Budget(100_000, Duration.ofSeconds(1)),
                        (counter, labels) -> calls.incrementAndGet());
                var servers = new AtomicInteger();
                cloud.listServers(server -> servers.incrementAndGet());
                System.out.printf("whole: %s servers, %d calls, %d MiB%n", servers, calls.getAndSet(0), heap());
                var coverage = cloud.listChangedServers(Instant.now(), server -> {});
                System.out.printf("changes: %s, %d calls%n", coverage, calls.getAndSet(0));
                var inventory = cloud.examiner().survey(stage -> {});
                System.out.printf("survey: %s calls, %d MiB, gaps: %s%n", calls, heap(), inventory.gaps());
                System.out.printf(
                        "suspects: %d%n", Audit.suspects(inventory, Map.of()).size());
            }
        }

        private static long heap() {
            var memory = ManagementFactory.getMemoryMXBean();
            memory.gc();
            return memory.getHeapMemoryUsage().getUsed() >> 20;
        }
    }
}
