package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.tiercel.openstack.MockCloud.NOVA;
import static org.tiercel.openstack.MockCloud.endpoint;
import static org.tiercel.openstack.MockCloud.json;
import static org.tiercel.openstack.MockCloud.text;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

class ReadsTest extends CloudFixture {
    private static final String ACTIONS = SERVER + "/os-instance-actions";
    private static final String LIST = "GET " + NOVA + "/servers/detail?all_tenants=1";
    private static final String STOPPING = """
            {'id': 's1', 'name': 'web', 'tenant_id': 'p9', 'status': 'ACTIVE', 'created': '2026-01-01T10:00:00Z',
             'OS-EXT-STS:vm_state': 'active', 'OS-EXT-STS:task_state': 'powering-off', 'OS-EXT-STS:power_state': 1,
             'OS-EXT-SRV-ATTR:host': 'c1', 'flavor': {'extra_specs': {}}, 'locked': true}""";
    private static final String BUILD_REQUEST =
            STOPPING.replace("'active'", "'building'").replace("'c1'", "null");
    private static final String STOP = """
            {'action': 'stop', 'request_id': 'req-stop', 'project_id': 'p9', 'start_time': '2026-01-01T11:00:00.500000',
             'events': [{'event': 'compute_stop_instance', 'host': 'c1', 'finish_time': null}]}""";

    @BeforeEach
    void aServerIsStopping() {
        show(STOPPING);
        mock.on(ACTIONS, json(200, actions("", "stop", "create")));
        mock.on(ACTIONS + "/req-stop", json(200, "{'instanceAction': " + STOP + "}"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'extra_specs': {'hw:cpu_policy': 'dedicated'}} | false",
                "{'extra_specs': {'hw:tpm_version': '2.0'}} | true",
                "{'original_name': 'hidden by policy'} | true"
            })
    void rulesOutATpmOnlyByTheFlavorsSpecs(String flavor, boolean mayHaveTpm) throws Exception {
        show(STOPPING.replace("{'extra_specs': {}}", flavor));

        assertThat(cloud.inspect("s1").orElseThrow().server().mayHaveTpm()).isEqualTo(mayHaveTpm);
    }

    @Test
    void readsAServerAndItsLatestAction() throws Exception {
        Snapshot snapshot = cloud.inspect("s1").orElseThrow();

        assertThat(snapshot.server())
                .usingRecursiveComparison()
                .ignoringFields("createdAt")
                .isEqualTo(new Server(
                        "s1",
                        "web",
                        "p9",
                        "ACTIVE",
                        "active",
                        "powering-off",
                        Server.Power.RUNNING,
                        "c1",
                        true,
                        Instant.EPOCH));
        assertThat(snapshot.action())
                .usingRecursiveComparison()
                .ignoringFields("startedAt")
                .isEqualTo(new ServerAction(
                        "stop",
                        "req-stop",
                        "p9",
                        Instant.EPOCH,
                        List.of(new ServerAction.Step("compute_stop_instance", "c1", false))));
    }

    @Test
    void shiftsTimesToOurClock() throws Exception {
        pass(Duration.ofHours(3));

        Snapshot snapshot = cloud.inspect("s1").orElseThrow();

        assertThat(snapshot.server().createdAt())
                .isCloseTo(Instant.parse("2026-01-01T13:00:00Z"), within(1, ChronoUnit.MINUTES));
        assertThat(snapshot.action().startedAt())
                .isCloseTo(Instant.parse("2026-01-01T14:00:00Z"), within(1, ChronoUnit.MINUTES));
    }

    @Test
    void passesOverLocksAndResetsAcrossPages() throws Exception {
        mock.on(ACTIONS, json(200, actions(", 'links': " + next("req-lock"), "resetState", "unlock", "lock")));
        mock.on(ACTIONS + "?marker=req-lock", json(200, actions("", "stop", "create")));

        assertThat(cloud.inspect("s1").orElseThrow().action().name()).isEqualTo("stop");
    }

    @Test
    void onlyABuildRequestMayHaveNoAction() throws Exception {
        mock.on(ACTIONS, json(200, actions("")));
        assertThat(failure(() -> cloud.inspect("s1"))).hasMessageContaining("no record");

        show(BUILD_REQUEST);
        assertThat(cloud.inspect("s1").orElseThrow().action()).isNull();

        mock.on(ACTIONS, json(200, actions("", "lock")));
        assertThat(failure(() -> cloud.inspect("s1"))).hasMessageContaining("no record");

        mock.on(ACTIONS, json(200, "{}"));
        assertThat(failure(() -> cloud.inspect("s1"))).hasMessageContaining("instanceActions");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "OS-EXT-SRV-ATTR:host", "OS-EXT-STS:task_state", "OS-EXT-STS:vm_state", "OS-EXT-STS:power_state",
                "locked", "events", "finish_time", "project_id"
            })
    void neverAssumesAMissingField(String field) {
        show(STOPPING.replace("'" + field + "'", "'other'"));
        mock.on(ACTIONS + "/req-stop", json(200, "{'instanceAction': " + STOP.replace(field, "other") + "}"));

        assertThat(failure(() -> cloud.inspect("s1"))).hasMessageContaining(field);
    }

    @Test
    void aServerInADownCellIsNeitherThereNorGone() {
        show("{'id': 's1', 'status': 'UNKNOWN'}");

        assertThat(failure(() -> cloud.inspect("s1"))).hasMessageContaining("cell may be down");
    }

    @Test
    void onlyNovaCanSayThatAServerIsGone() throws Exception {
        mock.on(SERVER, NOT_FOUND, text(404, "<h1>No such page</h1>"), json(404, "{'code': '404 Not Found'}"));

        assertThat(cloud.inspect("s1")).isEmpty();
        assertThat(failure(() -> cloud.inspect("s1")))
                .hasMessageContaining("404")
                .hasMessageEndingWith("No such page");
        assertThat(failure(() -> cloud.inspect("s1"))).hasMessageContaining("404");
    }

    @Test
    void aMissingActionIsNotAMissingServer() {
        mock.on(ACTIONS + "/req-stop", NOT_FOUND);

        assertThat(failure(() -> cloud.inspect("s1"))).hasMessageContaining("404");
    }

    @Test
    void aMemberCannotTellThatAServerIsGone() {
        mock.on(MockCloud.LOGIN, mock.token("member", endpoint("public", "One", mock.url() + NOVA)));
        mock.on(SERVER, NOT_FOUND);
        mock.on("GET " + NOVA + "/servers?all_tenants=1&limit=1", json(403, "{'forbidden': {'message': 'Policy'}}"));

        assertThat(failure(() -> cloud.inspect("s1"))).hasMessageContaining("needs the admin role");
    }

    @Test
    void followsPagesWithoutFollowingTheirHost() throws Exception {
        try (var elsewhere = new MockCloud()) {
            String link = "[{'rel': 'next', 'href': '" + elsewhere.url() + "/servers/detail?all_tenants=1&marker=s1'}]";
            mock.on(
                    LIST,
                    json(200, "{'servers': [{'status': 'UNKNOWN'}, " + STOPPING + "], 'servers_links': " + link + "}"));
            mock.on(LIST + "&marker=s1", json(200, "{'servers': [" + STOPPING.replace("'s1'", "'s2'") + "]}"));
            var ids = new ArrayList<String>();

            assertThat(cloud.listServers(server -> ids.add(server.id()))).isEqualTo(1);
            assertThat(ids).containsExactly("s1", "s2");
            assertThat(elsewhere.seen).isEmpty();
        }
    }

    @Test
    void stopsAtPagesThatGoRound() {
        var page = json(200, "{'servers': [], 'servers_links': " + next("s1") + "}");
        mock.on(LIST, page);
        mock.on(LIST + "&marker=s1", page);

        assertThat(failure(() -> cloud.listServers(server -> {}))).hasMessageContaining("circle");
    }

    @Test
    void readsComputes() throws Exception {
        String down = "{'host': 'c 1&x', 'state': 'down', 'status': 'disabled', 'forced_down': true}";
        String unknown = "{'host': 'c2', 'status': 'UNKNOWN'}";
        var rows = json(200, "{'services': [" + down + ", " + unknown + "]}");
        List.of("", "&host=c%201%26x", "&host=c2", "&host=c3").forEach(query -> mock.on(COMPUTES + query, rows));
        var expected = new ComputeService("c 1&x", false, true, true);

        assertThat(cloud.computes()).containsExactly(expected);
        assertThat(cloud.compute("c 1&x")).contains(expected);
        assertThat(cloud.compute("c3")).isEmpty();
        assertThat(failure(() -> cloud.compute("c2"))).hasMessageContaining("cell may be down");
    }

    @Test
    void readsAllocations() throws Exception {
        mock.on(
                "GET /placement/allocations/s1",
                json(200, "{'allocations': {'provider': {}}}"),
                json(200, "{'allocations': {}}"),
                text(200, "<html>Sign in</html>"));

        assertThat(cloud.hasAllocation("s1")).isTrue();
        assertThat(cloud.hasAllocation("s1")).isFalse();
        assertThat(failure(() -> cloud.hasAllocation("s1"))).hasMessageContaining("no usable allocations");
    }

    @Test
    void escapesAnId() throws Exception {
        mock.on("GET " + NOVA + "/servers/a%3Fb%23%20c", NOT_FOUND);

        assertThat(cloud.inspect("a?b# c")).isEmpty();
    }

    @Test
    void refusesAnAnswerThatIsTooLarge() {
        mock.on(COMPUTES, text(200, " ".repeat(Call.USUAL_LIMIT + 1)));

        assertThat(failure(cloud::computes)).hasMessageContaining("larger than 16 MiB");
    }

    private void show(String server) {
        mock.on(SERVER, json(200, "{'server': " + server + "}"));
    }

    private String next(String marker) {
        return "[{'rel': 'next', 'href': '" + mock.url() + "/x?marker=" + marker + "'}]";
    }

    private static String actions(String more, String... names) {
        return Stream.of(names)
                .map(name -> "{'action': '%s', 'request_id': 'req-%s'}".formatted(name, name))
                .collect(Collectors.joining(",", "{'instanceActions': [", "]" + more + "}"));
    }
}
