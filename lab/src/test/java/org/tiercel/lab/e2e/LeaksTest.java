package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What OpenStack leaves behind when one of its services fails. Without spies. */
@Tag("long")
@Tag("faults")
class LeaksTest extends OnTheLab {
    private final Leftovers left = new Leftovers(this);

    @Test
    void freesWhatASchedulerClaimsTooLate() throws Exception {
        tiercel.run();
        inject("stop", "start", "nova-scheduler");
        String id = ask("unscheduled", null);
        awaitState(id, "ERROR");
        lab.run("start", "nova-scheduler");

        left.awaitMended(id, "allocation-unbuilt");
        assertThat(nova.hasAllocation(id)).isFalse();
        assertThat(nova.state(id)).contains("ERROR");
    }

    @Test
    void endsABuildWhoseConductorCrashedWhileTheSchedulerWorked() throws Exception {
        configure("repairs: {default: auto}\ndetection: {slow-after: {create: 20s}}");
        tiercel.run();
        inject("freeze", "thaw", "nova-scheduler");
        String id = ask("abandoned", null);
        await().atMost(Tiercel.PATIENCE)
                .until(() -> lab.run("rabbitmqctl", "list_queues", "name", "messages")
                        .lines()
                        .anyMatch(line -> line.matches("scheduler\\s+[1-9]\\d*")));
        inject("kill", "start", "nova-conductor");
        lab.run("thaw", "nova-scheduler");
        left.awaitAllocation(id, true);
        lab.run("start", "nova-conductor");

        // Only a delete ends a build that no cell has, and its owner did not ask for one.
        var repair = tiercel.awaitOne("repairs", id, "state", "proposed");
        assertThat(repair.path("kind").asText()).isEqualTo("delete-build-request");
        assertThat(nova.hasAllocation(id)).isTrue();
        left.approve(id);
        awaitState(id, "gone");
        left.awaitAllocation(id, false);
    }

    @Test
    void putsBackTheAllocationOfAMigrationThatACrashCutShort() throws Exception {
        tiercel.run();
        String id = active("moving", "compute-1");
        inject("hold", "release", "migrate");
        nova.act(id, "{\"migrate\": {\"host\": \"compute-2\"}}");
        left.awaitHeld("migrate", id);
        inject("kill", "start", "compute-1");
        lab.run("release", "migrate");
        lab.run("start", "compute-1");

        left.awaitFinding(id, "allocation-misplaced");
        assertThat(left.providersOf(id)).containsExactly("compute-2");
        left.approve(id);
        await().atMost(Tiercel.PATIENCE)
                .untilAsserted(() -> assertThat(left.providersOf(id)).containsExactly("compute-1"));
        assertThat(nova.state(id)).contains("ACTIVE");

        // No API ends the record of the migration.
        String migration = nova.call("GET", "/os-migrations?instance_uuid=" + id, null)
                .body()
                .at("/migrations/0/uuid")
                .asText();
        assertThat(left.awaitFinding(migration, "migration-unended").path("commands"))
                .isNotEmpty();
    }

    @Test
    void finishesADeleteThatNeutronMissed() throws Exception {
        tiercel.run();
        String id = active("doomed", "compute-1");
        var ports = left.portsOf(id);
        inject("stop", "start", "neutron-server");
        nova.delete(id);
        await().atMost(Tiercel.PATIENCE)
                .until(() -> nova.call("GET", "/servers/" + id + "/os-instance-actions", null)
                        .body()
                        .findValuesAsText("message")
                        .contains("Error"));
        lab.run("start", "neutron-server");

        left.awaitMended(id, "delete-failed");
        awaitState(id, "gone");
        assertThat(nova.hasAllocation(id)).isFalse();
        assertThat(left.ports()).doesNotContainAnyElementsOf(ports);
    }

    @Test
    void reapsThePortThatNovaMadeAndKeepsTheUsers() throws Exception {
        configure("repairs: {default: auto}\naudit: {every: 5s}");
        tiercel.run();
        String id = active("leaky", "compute-1");
        String made = left.portsOf(id).get(0);
        afterwards(() -> left.deleteIfThere(made));
        String brought = left.ownPort(left.network(), "brought");
        left.plug(id, brought);
        // Nova deletes the ports that name the server, so these two escape it.
        left.cli("port set --device elsewhere --device-owner test " + made);
        nova.delete(id);
        awaitState(id, "gone");
        for (String port : List.of(brought, made)) {
            left.cli("port set --device " + id + " --device-owner compute:nova " + port);
        }

        left.awaitMended(made, "port-orphaned");
        tiercel.awaitOne("repairs", brought, "state", "proposed");
        assertThat(left.ports()).contains(brought).doesNotContain(made);
    }

    @Test
    void leavesAloneWhatOnlyLooksLeaked() throws Exception {
        configure("repairs: {default: auto}\naudit: {every: 3s}");
        tiercel.run();
        String evacuated = active("evacuated", "compute-1");
        inject("kill", "start", "compute-1");
        left.forceDown("compute-1");
        assertThat(nova.act(evacuated, "{\"evacuate\": {\"host\": \"compute-2\"}}"))
                .isEqualTo(200);
        String shelved = active("shelved", "compute-2");
        String moved = active("moved", "compute-2");
        // After a reset, as in the usual tidying up, these would leave an image and an allocation.
        afterwards(() -> List.of(shelved, moved).forEach(left::deleteProperly));
        String network = left.network();
        var ports = new ArrayList<>(left.portsOf(shelved));
        ports.add(left.ownPort(network, "spare"));
        String virtualIp = left.ownPort(network, "virtual-ip");
        left.cli("port set --device keepalived --device-owner Octavia " + virtualIp);
        ports.add(virtualIp);
        nova.act(shelved, "{\"shelve\": null}");
        nova.act(moved, "{\"migrate\": null}");
        awaitState(shelved, "SHELVED_OFFLOADED");
        awaitState(moved, "VERIFY_RESIZE");
        awaitState(evacuated, "ACTIVE");
        inject("hold", "release", "spawn");
        String held = ask("held", "compute-3");
        left.awaitHeld("spawn", held);

        var mine = new ArrayList<>(ports);
        mine.addAll(List.of(shelved, moved, evacuated, held));
        await().during(Duration.ofSeconds(30))
                .atMost(Tiercel.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    assertThat(WithSpies.texts(tiercel.list("findings"), "/subject/id"))
                            .doesNotContainAnyElementsOf(mine)
                            .doesNotContain("audit");
                    assertThat(WithSpies.texts(tiercel.list("repairs"), "/subject/id"))
                            .doesNotContainAnyElementsOf(mine);
                });
        assertThat(left.ports()).containsAll(ports);
        assertThat(List.of(moved, held)).allMatch(nova::hasAllocation);
        assertThat(left.providersOf(evacuated)).containsExactlyInAnyOrder("compute-1", "compute-2");
    }
}
