package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.spy.Watched.Condition.FROZEN;
import static org.tiercel.core.spy.Watched.Condition.RUNNING;
import static org.tiercel.core.spy.Watched.Condition.STALLED;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.spy.Watched.Condition;
import org.tiercel.spy.watch.FakeHost.Fake;

class PulseTest {
    @TempDir
    Path folder;

    private FakeHost host;
    private Fake process;
    private Pulse pulse;

    @BeforeEach
    void start() throws IOException {
        host = new FakeHost(folder);
        process = host.process("daemon").in("5:freezer:/box\n0::/box").run();
        pulse = new Pulse(host.machine, new Pid(process.pid, 0), false);
        assertThat(pulse.take()).isNull();
    }

    private Condition after(int seconds, char state, int switches) throws IOException {
        host.pass(Duration.ofSeconds(seconds));
        process.shows(state, switches);
        return requireNonNull(pulse.take()).condition();
    }

    @Test
    void aStopThatLastsIsFrozenAndATracersStopsAreNot() throws IOException {
        assertThat(after(1, 't', 10)).isEqualTo(RUNNING);
        assertThat(after(1, 't', 20)).isEqualTo(RUNNING);
        assertThat(after(1, 't', 20)).isEqualTo(FROZEN);
        assertThat(after(1, 'S', 21)).isEqualTo(RUNNING);
    }

    @Test
    void onlyALongUnbrokenWaitForADiskIsFrozen() throws IOException {
        assertThat(after(1, 'D', 1)).isEqualTo(RUNNING);
        assertThat(after(9, 'D', 2)).isEqualTo(RUNNING);
        assertThat(after(1, 'D', 2)).isEqualTo(RUNNING);
        assertThat(after(5, 'D', 2)).isEqualTo(FROZEN);
    }

    @ParameterizedTest
    @CsvSource({
        "freezer/box/freezer.state, THAWED, FROZEN",
        "box/cgroup.events, frozen 0, frozen 1",
        "unified/box/cgroup.events, frozen 0, frozen 1"
    })
    void seesAFrozenControlGroup(String file, String thawed, String frozen) throws IOException {
        host.write(host.machine.cgroups().resolve(file), thawed);
        assertThat(after(60, 'S', 0)).isEqualTo(RUNNING);
        host.write(host.machine.cgroups().resolve(file), frozen);
        assertThat(after(1, 'S', 0)).isEqualTo(FROZEN);
    }

    @Test
    void anEventLoopThatBlocksOrSpinsIsStalled() throws IOException {
        pulse = new Pulse(host.machine, new Pid(process.pid, 0), true);
        assertThat(pulse.take()).isNull();
        host.write(process.at("wchan"), "futex_wait");
        assertThat(after(4, 'S', 1)).isEqualTo(RUNNING);
        assertThat(after(4, 'S', 1)).isEqualTo(STALLED);
        assertThat(after(1, 'R', 2)).isEqualTo(RUNNING);
        assertThat(after(4, 'R', 2)).isEqualTo(STALLED);
    }

    @Test
    void anEventLoopThatAwaitsEventsMaySleepLonger() throws IOException {
        pulse = new Pulse(host.machine, new Pid(process.pid, 0), true);
        assertThat(pulse.take()).isNull();
        host.write(process.at("wchan"), "do_epoll_wait");
        assertThat(after(1, 'S', 1)).isEqualTo(RUNNING);
        assertThat(after(3, 'S', 1)).isEqualTo(RUNNING);
        assertThat(after(3, 'S', 1)).isEqualTo(STALLED);
    }
}
