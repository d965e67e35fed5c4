package org.tiercel.spy.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.core.spy.Watched.Condition;

class LayersTest {
    @TempDir
    Path folder;

    @Test
    void aKillThatNoSuccessorFollowsWithinAMinuteIsACrash() throws IOException {
        var host = new FakeHost(folder);
        var heard = new Heard();
        var layers = new Layers(host.machine.proc(), "boot", heard, slot -> true);
        var pid = new Pid(host.process("daemon").pid, 1);
        synchronized (layers) {
            Slot slot = layers.add(new Slot("mine"));
            layers.adopt(slot, new Tenant(pid, "daemon", false, 0, null, 0, 0, false, Supervisor.NONE));
            slot.killing = true;
            layers.exited(new Ending(pid, Libc.SIGKILL));

            host.pass(Duration.ofSeconds(30));
            layers.tick();
            assertThat(heard.conditions("mine")).containsExactly(Condition.RUNNING, Condition.STOPPED);
            host.pass(Duration.ofSeconds(31));
            layers.tick();
            assertThat(heard.conditions("mine"))
                    .containsExactly(Condition.RUNNING, Condition.STOPPED, Condition.CRASHED);
        }
    }
}
