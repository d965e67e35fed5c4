package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.core.spy.Watched.Condition;
import org.tiercel.spy.watch.Exits.Means;

class ExitsTest {
    @TempDir
    Path folder;

    private final List<Ending> endings = new CopyOnWriteArrayList<>();
    private Proc proc;

    @BeforeEach
    void load() throws IOException {
        Libc.load(folder);
        proc = Machine.real().proc();
    }

    static Stream<Set<Means>> kernels() {
        return Stream.of(
                Set.of(Means.PIDFD, Means.EXIT_INFO),
                Set.of(Means.PIDFD, Means.CONNECTOR),
                Set.of(Means.PIDFD),
                Set.of(Means.CONNECTOR),
                Set.of());
    }

    @ParameterizedTest
    @MethodSource("kernels")
    void tellsHowAProcessEndedAndTakesNoExecForAnExit(Set<Means> means) throws Exception {
        try (var exits = open(means);
                var puppets = new Puppets(folder)) {
            var killed = puppets.start("one");
            var failing = puppets.start("two");
            var changing = puppets.start("three");
            Stream.of(killed, failing, changing)
                    .forEach(puppet ->
                            assertThat(exits.watch(pid(puppet.pid()), true)).isTrue());

            changing.tell("exec bash -c 'echo 1; read'");
            changing.answer();
            assertThat(exits.kill(pid(killed.pid()))).isTrue();
            failing.tell("exit 3");

            Heard.until(() -> endings.size() >= 2);
            assertThat(endings)
                    .extracting(Ending::detail)
                    .containsExactlyInAnyOrder(
                            "process " + killed.pid() + " was killed by SIGKILL",
                            "process " + failing.pid() + " exited with status 3");
            assertThat(exits.watch(pid(killed.pid()), true)).isFalse();
        }
    }

    static Stream<Set<Means>> kernelsThatKeepTheStatus() {
        return kernels().filter(means -> means.contains(Means.EXIT_INFO) || means.contains(Means.CONNECTOR));
    }

    @ParameterizedTest
    @MethodSource("kernelsThatKeepTheStatus")
    void knowsTheStatusAfterTheParentHasCollectedIt(Set<Means> means) throws Exception {
        try (var exits = new Exits(proc, means)) {
            assumeTrue(exits.means().equals(means), "this kernel does not offer " + means);
            Process stopped = new ProcessBuilder("cat").start();
            Process ended = new ProcessBuilder("cat").start();
            Pid first = pid((int) stopped.pid());
            Pid second = pid((int) ended.pid());
            exits.watch(first, true);
            exits.watch(second, true);
            stopped.toHandle().destroy();
            ended.getOutputStream().close();
            Heard.until(() -> !stopped.isAlive() && !ended.isAlive());

            exits.start(endings::add);

            Heard.until(() -> endings.size() == 2);
            assertThat(endings).containsExactlyInAnyOrder(new Ending(first, 15), new Ending(second, 0));
        }
    }

    @ParameterizedTest
    @MethodSource("kernels")
    void neitherWatchesNorKillsAnotherProcessWithTheSameNumber(Set<Means> means) throws Exception {
        try (var exits = open(means);
                var puppets = new Puppets(folder)) {
            var stranger = puppets.start("stranger");
            var earlier = new Pid(stranger.pid(), pid(stranger.pid()).start() - 10);

            assertThat(exits.watch(earlier, true)).isFalse();
            exits.kill(earlier);

            stranger.tell("echo 7");
            assertThat(stranger.answer()).isEqualTo(7);
        }
    }

    @Test
    void aProcessThatProcHidesHasNotExited() throws Exception {
        try (var exits = new Exits(new FakeHost(folder).machine.proc(), Set.of())) {
            assertThat(exits.gone(pid(proc.self()))).isFalse();
            assertThat(exits.gone(new Pid(6_000_000, 1))).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0, STOPPED",
        "15, STOPPED",
        "2, STOPPED",
        "36608, STOPPED",
        "33280, STOPPED",
        "9, CRASHED",
        "139, CRASHED",
        "256, CRASHED",
        "3840, CRASHED",
        "35072, CRASHED",
        "-1, VANISHED"
    })
    void tellsAPlannedStopByItsStatus(int status, Condition condition) {
        assertThat(new Ending(new Pid(1, 1), status).condition()).isEqualTo(condition);
    }

    private Exits open(Set<Means> means) throws IOException {
        var exits = new Exits(proc, means);
        if (!exits.means().equals(means)) {
            exits.close();
        }
        assumeTrue(exits.means().equals(means), "this kernel does not offer " + means);
        exits.start(endings::add);
        return exits;
    }

    private Pid pid(int number) {
        return requireNonNull(proc.stat(number)).pid();
    }
}
