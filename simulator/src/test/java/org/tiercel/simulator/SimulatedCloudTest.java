package org.tiercel.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.tiercel.oslo.Broker;
import org.tiercel.simulator.nova.Refusal;
import org.tiercel.simulator.nova.Tuning;

/** What takes too long on the lab to be in the contract suite. The expectations are from Nova's source and the lab. */
class SimulatedCloudTest {
    private static final Tuning HASTY = Tuning.NOVA.withLiveness(Duration.ofMillis(100), Duration.ofSeconds(2));

    private SimulatedCloud cloud;

    @AfterEach
    void close() {
        cloud.close();
    }

    @Test
    void theSameSeedGivesTheSameServers() {
        cloud = SimulatedCloud.start(7, 2);
        try (var twin = SimulatedCloud.start(7, 2);
                var other = SimulatedCloud.start(8, 2)) {
            for (String name : List.of("a", "b")) {
                assertThat(cloud.boot(name, null))
                        .isEqualTo(twin.boot(name, null))
                        .isNotEqualTo(other.boot(name, null));
            }
        }
        eventually(() -> assertThat(cloud.guests().values()).containsExactlyInAnyOrder("compute-1", "compute-2"));
    }

    @Test
    void theEleventhBuildWaitsAndLooksLost() {
        cloud = SimulatedCloud.start(1, 1);
        cloud.hold("spawn");
        List<String> ids = IntStream.range(0, 12)
                .mapToObj(number -> cloud.boot("web-" + number, null))
                .toList();
        eventually(() -> assertThat(cloud.held("spawn")).hasSize(10));
        assertThat(ids.stream().map(cloud::describe).filter("BUILD/scheduling"::equals))
                .hasSize(2);

        cloud.release("spawn");
        ids.forEach(id -> awaitState(id, "ACTIVE"));
    }

    @Test
    void aDeleteOnADownComputeLeavesTheGuestRunningEvenAfterItsRestart() {
        cloud = SimulatedCloud.start(1, 2, HASTY);
        String id = active();
        cloud.kill("compute-1");
        eventually(() -> assertThat(cloud.isUp("compute-1")).isFalse());
        awaitState(cloud.boot("nowhere", "compute-1"), "ERROR");

        cloud.delete(id);
        assertThat(cloud.describe(id)).isEqualTo("DELETED");
        assertThat(cloud.hasAllocation(id)).isFalse();
        cloud.startService("compute-1");
        eventually(() -> assertThat(cloud.isUp("compute-1")).isTrue());
        assertThat(cloud.guests()).containsEntry(id, "compute-1");
    }

    @Test
    void computesGoDownWhileTheConductorIsFrozen() {
        cloud = SimulatedCloud.start(1, 1, HASTY);
        cloud.freeze("nova-conductor");
        eventually(() -> assertThat(cloud.isUp("compute-1")).isFalse());
        cloud.thaw("nova-conductor");
        eventually(() -> assertThat(cloud.isUp("compute-1")).isTrue());
    }

    @Test
    void castsWaitInTheQueueOfACrashedComputeAndRunWhenItReturns() throws IOException {
        cloud = SimulatedCloud.start(1, 1);
        String stopped = active();
        String rebooted = active();
        String deleted = active();
        cloud.kill("compute-1");
        cloud.stop(stopped);
        cloud.reboot(rebooted);
        cloud.delete(deleted);
        String built = cloud.boot("late", "compute-1");
        try (Broker.Session session = cloud.broker().open()) {
            eventually(() -> assertThat(session.look("compute.compute-1")).contains(new Broker.QueueState(0, 4)));
        }

        cloud.startService("compute-1");
        awaitState(built, "ACTIVE");
        awaitState(stopped, "SHUTOFF");
        awaitState(rebooted, "ACTIVE");
        awaitState(deleted, "DELETED");
        assertThat(cloud.guests()).containsOnlyKeys(rebooted, built);
    }

    @Test
    void aRestartFinishesARebootThatHadCutTheGuest() {
        cloud = SimulatedCloud.start(1, 1);
        String id = active();
        cloud.hold("reboot");
        cloud.reboot(id);
        eventually(() -> assertThat(cloud.held("reboot")).containsExactly(id));
        cloud.kill("compute-1");
        cloud.release("reboot");
        assertThat(cloud.describe(id)).isEqualTo("REBOOT/reboot_started");
        assertThat(cloud.guests()).isEmpty();

        cloud.startService("compute-1");
        awaitState(id, "ACTIVE");
        assertThat(cloud.guests()).containsKey(id);
    }

    @Test
    void aDeleteInMidBuildWaitsForTheBuild() {
        cloud = SimulatedCloud.start(1, 1);
        cloud.hold("spawned");
        String id = cloud.boot("web", null);
        eventually(() -> assertThat(cloud.held("spawned")).containsExactly(id));
        cloud.delete(id);
        assertThat(cloud.describe(id)).isEqualTo("BUILD/deleting");

        cloud.release("spawned");
        awaitState(id, "DELETED");
        assertThat(cloud.guests()).isEmpty();
        assertThat(cloud.hasAllocation(id)).isFalse();
    }

    @Test
    void aSchedulerThatReturnsClaimsForAServerThatHasAlreadyFailed() {
        cloud = SimulatedCloud.start(1, 1, Tuning.NOVA.withRpcResponseTimeout(Duration.ofMillis(300)));
        cloud.kill("nova-scheduler");
        String id = cloud.boot("web", null);
        awaitState(id, "ERROR");
        assertThat(cloud.hasAllocation(id)).isFalse();

        cloud.startService("nova-scheduler");
        eventually(() -> assertThat(cloud.hasAllocation(id)).isTrue());
    }

    @Test
    void aServiceOutlivesMessagesThatItCannotRead() throws IOException {
        cloud = SimulatedCloud.start(1, 1);
        try (Broker.Session session = cloud.broker().open()) {
            for (String body : List.of("", "not json", "[]", "{\"method\": \"stop_instance\"}")) {
                session.publish("nova", "compute.compute-1", body.getBytes(UTF_8), Duration.ofMinutes(1));
            }
        }
        assertThat(cloud.describe(active())).isEqualTo("ACTIVE");
    }

    @Test
    void wrongNamesAreRefused() {
        cloud = SimulatedCloud.start(1, 2);
        assertThatThrownBy(() -> cloud.kill("compute-3")).hasMessageContaining("compute-1 to compute-2");
        assertThatThrownBy(() -> cloud.unbind("compute-1")).hasMessage("there is no queue compute-1");
        assertThatThrownBy(() -> cloud.hold("spwan")).hasMessageContaining("there is no step spwan");
        assertThatThrownBy(() -> cloud.stop("nothing"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("could not be found");
    }

    private String active() {
        String id = cloud.boot("web", "compute-1");
        awaitState(id, "ACTIVE");
        return id;
    }

    private void awaitState(String id, String state) {
        eventually(() -> assertThat(cloud.describe(id)).isEqualTo(state));
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }
}
