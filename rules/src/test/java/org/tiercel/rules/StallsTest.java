package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

/** What the APIs alone can say of a request. */
class StallsTest {
    private static final Instant NOW = Story.START;

    private static Optional<Finding> judge(
            String vmState, String task, String action, boolean finished, Duration age, boolean up) {
        var server = new Server(
                "web", "web", "project", "ACTIVE", vmState, task, Server.Power.RUNNING, "compute-1", false, NOW);
        var steps = List.of(new ServerAction.Step("compute_" + action + "_instance", "compute-1", finished));
        var snapshot = new Snapshot(server, new ServerAction(action, "req-1", "project", NOW.minus(age), steps));
        return Stalls.judge(
                new Dossier(NOW, new Subject(Subject.Type.SERVER, "web", "web"), snapshot),
                List.of(new ComputeService("compute-1", up, false, false)));
    }

    @Test
    void theCommandsForADownComputeCarryTheirCondition() {
        assertThat(judge("active", "powering-off", "stop", false, Duration.ZERO, false)
                        .orElseThrow()
                        .commands())
                .containsExactly(
                        "openstack server set --state active web  # only if it is still stuck once that service is back",
                        "openstack server stop web");
    }

    @Test
    void aShelveThatHangsInItsOffloadIsSlow() {
        assertThat(judge("shelved", "shelving_offloading", "shelve", false, Duration.ofDays(1), true))
                .map(Finding::reason)
                .contains(Finding.Reason.OVERDUE);
    }

    @Test
    void novasOwnLaterOffloadIsNotTimedFromTheShelve() {
        assertThat(judge("shelved", "shelving_offloading", "shelve", true, Duration.ofDays(1), true))
                .isEmpty();
    }
}
