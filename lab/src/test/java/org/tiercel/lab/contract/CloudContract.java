package org.tiercel.lab.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Budget;
import org.tiercel.core.Meters;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.lab.Nova;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.OpenStack;
import org.tiercel.oslo.Broker;

/** What the simulator and the real cloud must both do. Each line is true of the lab, or the lab's run fails. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CloudContract {
    private static final String HOST = "compute-3";
    private static final String QUEUE = "compute." + HOST;
    private static final String STOP = "{\"os-stop\": null}";
    private static final String START = "{\"os-start\": null}";
    private static final String FINISH = "InstanceActionEvent.event_finish_with_failure";

    private final List<String> servers = new ArrayList<>();
    private Faults faults;
    private Nova nova;
    private Nova demo;
    private Cloud client;
    private Tap tap;

    /** @param environment the administrator's, as Tiercel reads it */
    final void connect(Broker broker, Map<String, String> environment, Nova admin, Nova member, Faults faults)
            throws Exception {
        this.faults = faults;
        nova = admin;
        demo = member;
        client = new OpenStack(
                CloudConfig.load(null, environment),
                Tap.PATIENCE,
                new Budget(1000, Duration.ofSeconds(1)),
                Meters.NONE);
        tap = new Tap(broker);
    }

    @AfterEach
    final void deleteServers() {
        for (String id : servers) {
            nova.state(id).ifPresent(state -> {
                // Only a reset lets a lost delete be asked for again.
                if (state.endsWith("/deleting")) {
                    nova.act(id, Act.RESET_TO_ERROR.body());
                }
                nova.call("DELETE", "/servers/" + id, null);
            });
        }
        servers.forEach(this::awaitGone);
        servers.clear();
    }

    @AfterAll
    final void disconnect() {
        if (tap != null) {
            tap.close();
        }
    }

    @Test
    void metadataIsMergedEvenDuringATask() throws Throwable {
        String id = bootAndWait();
        String metadata = "/servers/" + id + "/metadata";
        nova.setMetadata(id, "tiercel:bid", "0.077");
        nova.setMetadata(id, "tiercel:cap", "100");

        assertThat(nova.call("DELETE", metadata + "/tiercel%3Acap", null).status())
                .isEqualTo(204);
        assertThat(nova.call("DELETE", metadata + "/tiercel%3Acap", null).status())
                .isEqualTo(404);
        assertThat(nova.call("GET", "/servers/" + id, null).body().at("/server/metadata"))
                .hasToString("{\"tiercel:bid\":\"0.077\"}");

        during("freeze", "thaw", HOST, () -> {
            nova.stop(id);
            assertThat(nova.call("POST", metadata, "{\"metadata\": {\"a\": \"b\"}}")
                            .status())
                    .isEqualTo(200);
        });
        assertSettled(id, "SHUTOFF", false);
    }

    @Test
    void theFiveOperationsSendTheRecordedMessagesInOrder() throws Exception {
        String id = boot();
        var requests = new ArrayList<BusMessage>();
        requests.addAll(assertStory(tap.await("schedule_and_build_instances", id), """
                cast conductor schedule_and_build_instances
                call scheduler select_destinations
                controller: scheduler.select_destinations.start
                controller: scheduler.select_destinations.end
                controller: instance.update building/scheduling
                cast compute.compute-3 build_and_run_instance
                event_start compute__do_build_and_run_instance
                controller: instance.update building
                compute-3: instance.create.start building
                controller: instance.update building
                controller: instance.update building/networking
                controller: instance.update building/block_device_mapping
                controller: instance.update building/spawning
                controller: instance.update active
                compute-3: instance.create.end active
                event_finish_with_failure compute__do_build_and_run_instance
                """));
        assertSettled(id, "ACTIVE", true);
        assertThat(nova.hasAllocation(id)).isTrue();

        requests.addAll(assertStory(tap.castOf("stop_instance", id, () -> nova.stop(id)), """
                controller: instance.update active/powering-off
                cast compute.compute-3 stop_instance
                event_start compute_stop_instance
                compute-3: instance.power_off.start active/powering-off
                controller: instance.update stopped
                compute-3: instance.power_off.end stopped
                event_finish_with_failure compute_stop_instance
                """));
        assertSettled(id, "SHUTOFF", false);

        requests.addAll(assertStory(tap.castOf("start_instance", id, () -> nova.start(id)), """
                controller: instance.update stopped/powering-on
                cast compute.compute-3 start_instance
                event_start compute_start_instance
                compute-3: instance.power_on.start stopped/powering-on
                controller: instance.update active
                compute-3: instance.power_on.end active
                event_finish_with_failure compute_start_instance
                """));
        assertSettled(id, "ACTIVE", true);

        requests.addAll(assertStory(tap.castOf("reboot_instance", id, () -> nova.softReboot(id)), """
                controller: instance.update active/rebooting
                cast compute.compute-3 reboot_instance
                event_start compute_reboot_instance
                compute-3: instance.reboot.start active/reboot_pending
                controller: instance.update active/reboot_pending
                controller: instance.update active/reboot_started
                controller: instance.update active
                compute-3: instance.reboot.end active
                event_finish_with_failure compute_reboot_instance
                """));
        assertSettled(id, "ACTIVE", true);

        requests.addAll(assertStory(tap.castOf("terminate_instance", id, () -> nova.delete(id)), """
                controller: instance.update active/deleting
                cast compute.compute-3 terminate_instance
                event_start compute_terminate_instance
                compute-3: instance.delete.start active/deleting
                compute-3: instance.shutdown.start active/deleting
                compute-3: instance.shutdown.end active/deleting
                controller: instance.update deleted
                compute-3: instance.delete.end deleted
                event_finish_with_failure compute_terminate_instance
                """));
        assertThat(client.inspect(id)).isEmpty();
        assertThat(client.hasAllocation(id)).isFalse();
        assertThat(faults.guests()).doesNotContainKey(id);
        assertThat(nova.actions(id)).containsExactly("create", "stop", "start", "reboot", "delete");
        assertLikeTheRecorded(requests);
        assertThat(requests)
                .allMatch(message -> message.fields().hasNonNull("_context_auth_token") != message.isNotification());
    }

    @Test
    void aLostStopLeavesItsTaskAndALostStartMustNotBeReset() throws Throwable {
        String id = bootAndWait();
        BusMessage lost = lose("stop_instance", id, () -> nova.stop(id));

        Snapshot stuck = client.inspect(id).orElseThrow();
        assertThat(stuck.server().describe()).isEqualTo("ACTIVE/powering-off");
        assertThat(stuck.action().name()).isEqualTo("stop");
        assertThat(stuck.action().requestId()).isEqualTo(lost.requestId());
        assertThat(stuck.action().steps()).isEmpty();
        assertThat(nova.act(id, STOP)).isEqualTo(409);

        client.send(Act.RESET_TO_ACTIVE, id);
        String again = client.send(Act.STOP, id).orElseThrow();
        tap.await(FINISH, again);
        assertSettled(id, "SHUTOFF", false);

        lose("start_instance", id, () -> nova.start(id));
        assertThat(nova.state(id)).contains("SHUTOFF/powering-on");
        nova.resetState(id, "active");
        assertSettled(id, "ACTIVE", false);
        assertThat(nova.act(id, START)).isEqualTo(409);
        nova.hardReboot(id);
        assertSettled(id, "ACTIVE", true);
    }

    @Test
    void aHardRebootOverridesALostRebootButADeleteDoesNotOverrideALostDelete() throws Throwable {
        String id = bootAndWait();
        lose("reboot_instance", id, () -> nova.softReboot(id));
        assertThat(nova.state(id)).contains("REBOOT/rebooting");
        assertThat(nova.act(id, Act.SOFT_REBOOT.body())).isEqualTo(409);
        tap.await(FINISH, client.send(Act.HARD_REBOOT, id).orElseThrow());
        assertSettled(id, "ACTIVE", true);

        lose("terminate_instance", id, () -> nova.delete(id));
        String ignored = client.send(Act.DELETE, id).orElseThrow();
        tap.catchUp(QUEUE);
        assertThat(story(ignored, true)).containsExactly("controller: instance.update active/deleting");
        assertThat(nova.state(id)).contains("ACTIVE/deleting");
        assertThat(nova.actions(id)).containsOnlyOnce("delete");

        nova.resetState(id, "error");
        nova.delete(id);
        awaitGone(id);
        assertThat(faults.guests()).doesNotContainKey(id);
    }

    @Test
    void aStopThatArrivesAfterAResetStopsTheGuestAndLeavesTheServerActive() throws Throwable {
        String id = bootAndWait();
        during("freeze", "thaw", HOST, () -> {
            nova.stop(id);
            nova.resetState(id, "active");
        });

        String request = tap.await("stop_instance", id).requestId();
        assertThat(tap.await(FINISH, request)
                        .fields()
                        .at("/args/kwargs/exc_val")
                        .asText())
                .startsWith("Conflict updating");
        assertThat(tap.await("compute.exception", request).routingKey()).isEqualTo("tiercel.error");
        assertSettled(id, "ACTIVE", false);
    }

    @Test
    void aLostBuildKeepsItsAllocationThroughAResetAndALateCastStillBuildsIt() throws Throwable {
        during("unbind", "bind", QUEUE, () -> tap.await("build_and_run_instance", boot()));
        String id = servers.get(0);
        tap.catchUp(QUEUE);

        Snapshot stuck = client.inspect(id).orElseThrow();
        assertThat(stuck.server().describe()).isEqualTo("BUILD/scheduling");
        assertThat(stuck.server().host()).isNull();
        assertThat(stuck.action().name()).isEqualTo("create");
        assertThat(stuck.action().steps()).isEmpty();

        client.send(Act.RESET_TO_ERROR, id);
        assertThat(nova.state(id)).contains("ERROR");
        assertThat(client.hasAllocation(id)).isTrue();
        assertThat(nova.act(id, STOP)).isEqualTo(409);

        BusMessage cast = tap.await("build_and_run_instance", id);
        assertThat(cast.fields().path("_context_auth_token").asText()).startsWith("gAAAA");
        assertThat(cast.fields().at("/args/admin_password").asText()).hasSize(12);
        tap.session().publish("nova", QUEUE, cast.body().getBytes(UTF_8), Tap.PATIENCE);
        assertSettled(id, "ACTIVE", true);

        client.send(Act.FREE_ALLOCATION, id);
        assertThat(nova.hasAllocation(id)).isFalse();
        assertThat(nova.placement("DELETE", "/allocations/" + id).status()).isEqualTo(404);
    }

    @Test
    void aBuildRequestHasNoActionsCannotBeResetAndCanBeDeleted() throws Throwable {
        // This also gets the client's look-ups done: the computes' reports are lost while the conductor is unbound.
        assertThatThrownBy(() -> nova.boot("contract", "compute-9")).hasMessageContaining("400");
        during("unbind", "bind", "conductor", () -> tap.await("schedule_and_build_instances", boot()));
        String id = servers.get(0);
        tap.catchUp("conductor");

        Snapshot stuck = client.inspect(id).orElseThrow();
        assertThat(stuck.server().describe()).isEqualTo("BUILD/scheduling");
        assertThat(stuck.action()).isNull();
        assertThat(listed()).extracting(Server::id).contains(id);
        assertThat(client.hasAllocation(id)).isFalse();
        assertThat(nova.act(id, Act.RESET_TO_ERROR.body())).isEqualTo(500);

        nova.delete(id);
        assertThat(nova.state(id)).isEmpty();
        tap.catchUp("conductor");
        assertThat(tap.seen())
                .noneMatch(message -> message.isNotification() && message.body().contains(id));
    }

    @Test
    void aRestartFinishesAStopAndFailsABuildWhoseGuestRuns() throws Throwable {
        String stopped = bootAndWait();
        String before = tap.await("InstanceActionEvent.event_start", stopped)
                .fields()
                .path("_reply_q")
                .asText();
        try {
            during(
                    "hold",
                    "release",
                    "spawned",
                    () -> during("hold", "release", "power-off", () -> {
                        nova.stop(stopped);
                        boot();
                        faults.awaitHeld("power-off");
                        faults.awaitHeld("spawned");
                        faults.inject("kill", HOST);
                    }));
            assertThat(client.inspect(stopped).orElseThrow().action().steps())
                    .containsExactly(new ServerAction.Step("compute_stop_instance", HOST, false));
            patiently().until(() -> tap.session().look(QUEUE).orElseThrow().consumers() == 0);
        } finally {
            faults.inject("start", HOST);
        }

        tap.catchUp(QUEUE);
        assertSettled(stopped, "SHUTOFF", false);
        assertSettled(servers.get(1), "ERROR", true);
        assertThat(tap.await("InstanceActionEvent.event_start", stopped)
                        .fields()
                        .path("_reply_q")
                        .asText())
                .startsWith("reply_")
                .isNotEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({"conductor, conductor", "scheduler, scheduler", "compute.compute-3, compute"})
    void aServiceAnswersAPingRoutedOrDirect(String queue, String service) throws Exception {
        for (String exchange : List.of("nova", "")) {
            JsonNode reply = tap.awaitReply(tap.ping(exchange, queue));
            assertThat(reply.path("failure").isNull()).isTrue();
            assertThat(reply.path("ending").asBoolean()).isTrue();
            assertThat(reply.at("/result/service").asText()).isEqualTo(service);
            assertThat(reply.at("/result/arg").asText()).isEqualTo("contract");
        }
    }

    @Test
    void anUnboundComputeIsUpAndAnswersOnlyADirectPing() throws Throwable {
        during("unbind", "bind", QUEUE, () -> {
            String routed = tap.ping("nova", QUEUE);
            tap.catchUp(QUEUE);
            assertThat(tap.hasReply(routed)).isFalse();
            assertThat(tap.session().look(QUEUE)).contains(new Broker.QueueState(1, 0));
            assertThat(client.compute(HOST)).contains(new ComputeService(HOST, true, false, false));
        });
    }

    @Test
    void aFrozenComputeHoldsItsMessagesAndAnswersLater() throws Throwable {
        var ping = new AtomicReference<String>();
        during("freeze", "thaw", HOST, () -> {
            ping.set(tap.ping("nova", QUEUE));
            tap.catchUp("conductor");
            assertThat(tap.hasReply(ping.get())).isFalse();
            assertThat(tap.session().look(QUEUE)).contains(new Broker.QueueState(1, 0));
        });
        assertThat(tap.awaitReply(ping.get()).path("failure").isNull()).isTrue();
    }

    @Test
    void theClientReadsAMembersLockedServer() throws Exception {
        String id = demo.boot("contract Ünï ${x}", null);
        servers.add(id);
        String request = tap.await("schedule_and_build_instances", id).requestId();
        tap.await(FINISH, request);
        demo.lock(id);
        assertThat(demo.act(id, STOP)).isEqualTo(409);
        assertThat(demo.act(id, Act.RESET_TO_ERROR.body())).isEqualTo(403);

        String host = faults.guests().get(id);
        patiently()
                .untilAsserted(() -> assertThat(
                                client.inspect(id).orElseThrow().action().steps())
                        .containsExactly(new ServerAction.Step("compute__do_build_and_run_instance", host, true)));
        Snapshot read = client.inspect(id).orElseThrow();
        String project = demo.call("GET", "/servers/" + id, null)
                .body()
                .at("/server/tenant_id")
                .asText();
        assertThat(read.server())
                .usingRecursiveComparison()
                .ignoringFields("createdAt")
                .isEqualTo(new Server(
                        id,
                        "contract Ünï ${x}",
                        project,
                        "ACTIVE",
                        "active",
                        null,
                        Server.Power.RUNNING,
                        host,
                        true,
                        Instant.EPOCH));
        assertThat(read.action().requestId()).isEqualTo(request);
        assertThat(read.action().projectId()).isEqualTo(project);
        assertThat(nova.actions(id)).containsExactly("create", "lock");
        assertThat(listed()).extracting(Server::id).contains(id);
        assertThat(nova.call("GET", "/servers", null).body().findValuesAsText("id"))
                .doesNotContain(id);
    }

    @Test
    void theClientReadsTheComputes() throws Exception {
        assertThat(client.computes())
                .extracting(ComputeService::host)
                .containsExactlyInAnyOrder("compute-1", "compute-2", "compute-3");
        assertThat(client.compute("compute-9")).isEmpty();
        assertThat(client.inspect(UUID.randomUUID().toString())).isEmpty();
    }

    @Test
    void aSurveyHasNoGapAndAgreesWithADossier() throws Exception {
        String id = bootAndWait();
        Examiner examiner = ((OpenStack) client).examiner();

        Inventory inventory = examiner.survey(stage -> {});
        Dossier dossier = examiner.examine(new Subject(Subject.Type.SERVER, id, ""));

        assertThat(inventory.gaps()).isEmpty();
        Provider provider = inventory.providers().stream()
                .filter(one -> one.name().equals(HOST))
                .findFirst()
                .orElseThrow();
        assertThat(provider.host()).isEqualTo(HOST);
        assertThat(dossier.providers()).extracting(Provider::host).containsExactly(HOST);
        assertThat(dossier.migrations()).isEmpty();
        for (List<Allocation> allocations : List.of(inventory.allocations(), dossier.allocations())) {
            assertThat(allocations)
                    .filteredOn(held -> held.consumerId().equals(id))
                    .singleElement()
                    .satisfies(held -> {
                        assertThat(held.providerId()).isEqualTo(provider.id());
                        assertThat(held.resources()).containsOnlyKeys("VCPU", "MEMORY_MB", "DISK_GB");
                    });
        }
    }

    @Test
    void aListingOfChangesHasAServerOnlyIfItChangedSince() throws Exception {
        String id = bootAndWait();
        var lately = new ArrayList<Server>();
        var later = new ArrayList<Server>();

        assertThat(client.listChangedServers(Instant.now(), lately::add)).isEqualTo(Cloud.Coverage.EVERY_CELL);
        client.listChangedServers(Instant.now().plus(Duration.ofHours(1)), later::add);

        assertThat(lately).map(Server::id).contains(id);
        assertThat(later).map(Server::id).doesNotContain(id);
    }

    private String boot() {
        String id = nova.boot("contract-" + servers.size(), HOST);
        servers.add(id);
        return id;
    }

    private String bootAndWait() throws Exception {
        String id = boot();
        tap.await(FINISH, id);
        return id;
    }

    private List<Server> listed() throws CloudException {
        var all = new ArrayList<Server>();
        client.listServers(all::add);
        return all;
    }

    private void during(String fault, String remedy, String target, Executable body) throws Throwable {
        try {
            faults.inject(fault, target);
            body.execute();
        } finally {
            faults.inject(remedy, target);
        }
    }

    /** Returns the lost cast, once the compute has shown that it did not get it. */
    private BusMessage lose(String method, String id, Runnable request) throws Throwable {
        during("unbind", "bind", QUEUE, () -> tap.castOf(method, id, request));
        tap.catchUp(QUEUE);
        return tap.await(method, id);
    }

    private void assertSettled(String id, String state, boolean guestRuns) {
        patiently().untilAsserted(() -> assertThat(nova.state(id)).contains(state));
        assertThat(faults.guests().get(id)).as("the host of the guest").isEqualTo(guestRuns ? HOST : null);
    }

    private void awaitGone(String id) {
        patiently().untilAsserted(() -> assertThat(nova.state(id)).isEmpty());
    }

    /** Waits for the end of the cast's request. Its story must be the same in either format of notification. */
    private List<BusMessage> assertStory(BusMessage cast, String expected) throws Exception {
        tap.await(FINISH, cast.requestId());
        assertThat(story(cast.requestId(), true))
                .as("versioned")
                .isEqualTo(expected.lines().toList());
        assertThat(story(cast.requestId(), false))
                .as("unversioned")
                .isEqualTo(expected.lines().toList());
        return messagesOf(cast.requestId()).toList();
    }

    private List<String> story(String requestId, boolean versioned) {
        return messagesOf(requestId)
                .filter(message -> !message.isNotification() || message.isVersioned() == versioned)
                .map(BusMessage::line)
                .toList();
    }

    private Stream<BusMessage> messagesOf(String requestId) {
        return tap.seen().stream().filter(message -> message.requestId().equals(requestId) && !message.isChatter());
    }

    private static void assertLikeTheRecorded(List<BusMessage> messages) throws IOException {
        var recorded = new Recorded();
        SoftAssertions.assertSoftly(softly -> messages.forEach(message -> {
            BusMessage model = recorded.typical(message.kind());
            softly.assertThat(message.shape())
                    .as("the fields of %s", message.kind())
                    .isEqualTo(model.shape());
            softly.assertThat(message.body().length())
                    .as("the size of %s", message.kind())
                    .isCloseTo(model.body().length(), withinPercentage(20));
        }));
    }

    private static ConditionFactory patiently() {
        return Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(Tap.PATIENCE);
    }
}
