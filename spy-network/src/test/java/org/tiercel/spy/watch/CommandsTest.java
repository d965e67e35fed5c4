package org.tiercel.spy.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    @TempDir
    Path folder;

    private Commands.Result run(String script, Duration deadline) throws Exception {
        return new Commands(Machine.real().path(), folder)
                .run(List.of("sh", "-c", script), "test", deadline, pid -> false);
    }

    @Test
    void endsACommandAtItsDeadline() throws Exception {
        assertThat(run("exec sleep 300", Duration.ofMillis(100)).problem()).isEqualTo("sh did not end within 100 ms");
    }

    @Test
    void neitherWaitsForADaemonNorEndsIt() throws Exception {
        var result = run("sleep 300 & echo $!", Duration.ofSeconds(30));
        var daemon = ProcessHandle.of(Long.parseLong(result.output().strip())).orElseThrow();

        assertThat(result.problem()).isNull();
        assertThat(daemon.destroyForcibly()).isTrue();
    }

    @Test
    void keepsNoFloodOfOutput() throws Exception {
        var result = run("head -c 3000000 /dev/zero", Duration.ofSeconds(30));

        assertThat(result.output().length()).isLessThanOrEqualTo(128 * 1024);
        assertThat(Files.size(folder.resolve("test.out"))).isLessThanOrEqualTo(64 * 1024);
    }
}
