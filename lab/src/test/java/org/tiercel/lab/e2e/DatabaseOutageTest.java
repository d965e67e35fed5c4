package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
@Tag("faults")
class DatabaseOutageTest extends OnTheLab {
    @Test
    void requestsThatTheirComputesGaveUpAreFinishedAndOneThatWaitsIsNot() throws Exception {
        tiercel.run();
        String begun = active("begun", "compute-1");
        String unbegun = active("unbegun", "compute-2");
        inject("hold", "release", "spawn");
        String waiting = ask("waiting", "compute-3");
        lab.run("held", "spawn");
        inject("hold", "release", "power-off");
        nova.stop(begun);
        lab.run("held", "power-off");
        inject("freeze", "thaw", "compute-2");
        nova.delete(unbegun);

        inject("kill", "start", "mariadb");
        lab.run("release", "power-off");
        lab.run("thaw", "compute-2");
        awaitGivingUp("compute-1", begun);
        awaitGivingUp("compute-2", unbegun);
        lab.run("start", "mariadb");

        for (String id : List.of(begun, unbegun)) {
            tiercel.awaitOne("findings", id, "reason", "owner-gave-up");
            tiercel.awaitOne("repairs", id, "state", "verified");
        }
        awaitState(begun, "SHUTOFF");
        awaitState(unbegun, "gone");
        assertThat(lab.guests()).doesNotContainKeys(begun, unbegun);
        assertThat(tiercel.about("findings", waiting)).isEmpty();
        lab.run("release", "spawn");
        awaitState(waiting, "ACTIVE");
    }

    private void awaitGivingUp(String host, String id) {
        var log = lab.home().resolve("logs/" + host + ".log");
        await().atMost(Tiercel.PATIENCE)
                .until(() -> Files.readString(log).contains(id + "] Failed to revert task state"));
    }
}
