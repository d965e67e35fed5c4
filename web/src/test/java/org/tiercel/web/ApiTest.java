package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.web.FakeService.START;
import static org.tiercel.web.FakeService.WEB;
import static org.tiercel.web.FakeService.finding;
import static org.tiercel.web.FakeService.repair;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.bus.Json;
import org.tiercel.core.Counter;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Layer;
import org.tiercel.core.Subject;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spy.LocalDoor;

class ApiTest extends ServedApi {
    private static final Subject COMPUTE = new Subject(Subject.Type.SERVICE, "nova-compute:c1", "nova-compute on c1");

    @BeforeEach
    void fill() {
        service.findings.add(finding("f-2", Reason.SERVICE_DEAF, COMPUTE, 2));
        service.findings.add(
                finding("f-1", Reason.NEVER_RECEIVED, WEB, 1).resolved(START.plusSeconds(9), "it stopped"));
        service.findings.add(finding("f-3", Reason.NEVER_RECEIVED, WEB, 3));
        service.repairs.add(repair("r-1", "f-1", State.VERIFIED));
        service.repairs.add(repair("r-3", "f-3", State.PROPOSED));
        service.layers.add(new Layer("l-2", "nova-compute", "c1", Layer.State.SUSPECT, "deaf", START));
        service.layers.add(new Layer("l-1", "nova-conductor", null, Layer.State.UP, "answers", START));
    }

    @ParameterizedTest
    @CsvSource({
        "findings, f-3 f-2 f-1",
        "findings?state=open, f-3 f-2",
        "findings?state=RESOLVED, f-1",
        "findings?kind=lost-cast&state=open, f-3",
        "findings?subject=9F0C, f-3 f-1",
        "findings?subject=web+3;%20a%26b, f-3 f-1",
        "findings?subject=web, ''",
        "repairs, r-3 r-1",
        "repairs?state=verified, r-1",
        "repairs?finding=f-3, r-3",
        "layers/, l-1 l-2",
        "layers?state=suspect, l-2"
    })
    void filtersAndOrdersLists(String target, String ids) throws IOException {
        Answer answer = get("/api/v1/" + target);

        assertThat(String.join(" ", answer.ids())).isEqualTo(ids);
        assertThat(answer.json().get("next").isNull()).isTrue();
    }

    @Test
    void pagesStayInPlaceWhileFindingsComeAndGo() throws IOException {
        service.findings.add(finding("f-2b", Reason.OVERDUE, WEB, 2));
        Answer first = get("/api/v1/findings?limit=2");
        service.findings.add(finding("f-4", Reason.OVERDUE, WEB, 4));
        service.findings.add(finding("f-5", Reason.OVERDUE, WEB, 5));
        service.findings.removeIf(finding -> finding.id().equals("f-2b"));
        String cursor = first.json().get("next").asText();
        Answer second = get("/api/v1/findings?limit=2&cursor=" + cursor);

        assertThat(first.ids()).containsExactly("f-3", "f-2b");
        assertThat(second.ids()).containsExactly("f-2", "f-1");
        assertThat(second.json().get("next").isNull()).isTrue();
        assertThat(get("/api/v1/repairs?cursor=" + cursor).status()).isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        GET    | /api/v1/findings?sate=open              | 400 | 'sate' is not a query parameter
        GET    | /api/v1/findings?state=closed           | 400 | one of open, resolved
        GET    | /api/v1/findings?state=open&state=open  | 400 | more than once
        GET    | /api/v1/findings?subject=               | 400 | subject is empty
        GET    | /api/v1/findings?limit=0                | 400 | from 1 to 1000
        GET    | /api/v1/findings?limit=99999999999      | 400 | from 1 to 1000
        GET    | /api/v1/findings?cursor=!               | 400 | cursor must be
        GET    | /api/v1/findings?subject=%zz            | 400 | %
        GET    | /api/v1/findings/f-1?x=%zz              | 400 | %
        GET    | /api/v1/findings/%zz                    | 400 | %
        GET    | /api/v1/findings/f-9%1b                 | 404 | no finding 'f-9\\u001b'
        GET    | /api/v1/repairs/r-9                     | 404 | no repair 'r-9'
        GET    | /api/v1/requests/req-9                  | 404 | no request 'req-9'
        GET    | /api/v2/findings                        | 404 | no such route
        POST   | /api/v1/repairs/r-9/approve             | 404 | no repair r-9
        POST   | /api/v1/repairs/r-1/reject              | 409 | r-1 has ended
        GET    | /api/v1/repairs/r-3/approve             | 405 | takes only POST
        DELETE | /api/v1/findings/f-1                    | 405 | takes only GET
        """)
    void explainsErrorsInJson(String method, String target, int status, String message) throws IOException {
        Answer answer = send(method, target, "Host: localhost");

        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.error()).contains(message);
    }

    @Test
    void steers() throws IOException {
        assertThat(post("/api/v1/repairs/r-3/approve").json().get("approved_at").asText())
                .isEqualTo("2026-12-25T10:15:00.000Z");
        assertThat(post("/api/v1/repairs/r-3/reject").json().get("state").asText())
                .isEqualTo("rejected");
        assertThat(post("/api/v1/pause").json().get("paused").asBoolean()).isTrue();
        assertThat(post("/api/v1/resume").json().get("paused").asBoolean(true)).isFalse();
    }

    @Test
    void summarisesTheService() throws IOException {
        service.control = new Control(true, "f-2");

        assertThat(get("/api/v1/status").json()).isEqualTo(Json.MAPPER.readTree("""
            {"version": "1.2.3", "cloud": "lab", "started_at": "2026-12-25T10:15:00.000Z", "ready": true,
             "waiting_for": [], "leader": true, "node": "node-1", "epoch": 7,
             "members": [{"node": "node-1", "host": "ops-1", "roles": ["api", "detect", "lead"], "version": "1.2.3",
               "started_at": "2026-12-25T10:15:00.000Z", "epoch": 7, "detecting": true, "waiting_for": []}],
             "modes": {"finish-stop": "off"},
             "paused": true, "braked_by": "f-2", "steering_problem": null,
             "open_findings": {"stuck-request": 0, "lost-cast": 1, "slow-request": 0, "failed-layer": 1, "orphan": 0,
               "state-mismatch": 0, "risky-setting": 0, "blind-spot": 0,
                               "refused-message": 0, "stack-fault": 0, "spot-fault": 0},
             "layers": {"up": 1, "suspect": 1, "down": 0},
             "hosts": {"up": 0, "suspect": 0, "down": 0}, "spies": {"up": 0, "suspect": 0, "down": 0},
             "awaiting_approval": 1, "silences": 0,
             "repairs": {"proposed": 1, "running": 0, "verified": 1, "skipped": 0, "failed": 0, "rejected": 0}}
            """));
    }

    @Test
    void filtersAndCountsLayersOfHosts() throws IOException {
        service.layers.clear();
        for (String id : List.of("host:c1", "spy:c1", "host:c2", "spy:c2")) {
            String[] parts = id.split(":", -1);
            var state = id.equals("host:c2") ? Layer.State.DOWN : Layer.State.UP;
            service.layers.add(new Layer(id, parts[0], parts[1], state, "", FakeService.START));
        }

        assertThat(get("/api/v1/layers?host=c1").ids()).containsExactly("host:c1", "spy:c1");
        assertThat(get("/api/v1/layers?name=spy").ids()).containsExactly("spy:c1", "spy:c2");
        assertThat(get("/api/v1/layers?state=down").ids()).containsExactly("host:c2");
        assertThat(get("/api/v1/layers?host=c2&name=host&state=up").ids()).isEmpty();
        assertThat(get("/metrics").body().lines())
                .contains(
                        "tiercel_layers{state=\"up\",} 3.0",
                        "tiercel_hosts{state=\"down\",} 1.0",
                        "tiercel_spies{state=\"up\",} 2.0",
                        "tiercel_spy_reports_total{outcome=\"forged\",} 0.0");
    }

    @Test
    void showsTheSpyDoorOnceThereIsOneAndNeverThroughAProxy() throws IOException {
        assertThat(get("/api/v1/spy-door").status()).isEqualTo(503);
        var door = new LocalDoor("127.0.0.1:9092", "tiercel", "/data/trust");
        service.door = Optional.of(door);

        assertThat(Json.MAPPER.treeToValue(get("/api/v1/spy-door").json(), LocalDoor.class))
                .isEqualTo(door);
        assertThat(send("GET", "/api/v1/spy-door", "Host: localhost", "x-forwarded-for: 192.0.2.1")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void saysWhyItIsNotReady() throws IOException {
        assertThat(get("/-/ready").status()).isEqualTo(200);
        service.waitingFor = List.of("the bus", "the API");

        assertThat(get("/-/ready").status()).isEqualTo(503);
        assertThat(get("/-/ready").error()).isEqualTo("not ready: the bus; the API");
        assertThat(send("HEAD", "/-/healthy", "Host: localhost"))
                .extracting(Answer::status, Answer::body)
                .containsExactly(200, "");
    }

    @Test
    void exportsCountersFromZeroAndGaugesAsTheyStand() throws IOException {
        metrics.count(Counter.API_CALLS, "compute", "ok");
        metrics.count(Counter.API_CALLS, "compute", "ok");
        service.control = new Control(false, "f-2");

        assertThat(get("/metrics").body().lines().filter(line -> !line.startsWith("#")))
                .allMatch(line -> line.startsWith("tiercel_") && !line.contains("_created"))
                .contains(
                        "tiercel_api_calls_total{service=\"compute\",outcome=\"ok\",} 2.0",
                        "tiercel_findings_opened_total{kind=\"lost-cast\",} 0.0",
                        "tiercel_events_total 0.0",
                        "tiercel_findings_open{kind=\"lost-cast\",} 1.0",
                        "tiercel_layers{state=\"suspect\",} 1.0",
                        "tiercel_repairs{state=\"failed\",} 0.0",
                        "tiercel_ready 1.0",
                        "tiercel_paused 0.0",
                        "tiercel_braked 1.0");
    }

    @Test
    void reportsWithoutTheReconciler() throws IOException {
        service.beforeSteering = () -> {
            throw new Steering.Refusal(Steering.Refusal.Why.UNAVAILABLE, "ZooKeeper is away");
        };

        JsonNode status = get("/api/v1/status").json();
        assertThat(status.get("steering_problem").asText()).isEqualTo("ZooKeeper is away");
        assertThat(status.get("paused").isNull()).isTrue();
        assertThat(get("/metrics").body())
                .contains("tiercel_steering_available 0.0", "tiercel_ready 1.0")
                .doesNotContain("tiercel_paused");
        assertThat(get("/api/v1/repairs").status()).isEqualTo(503);
        assertThat(post("/api/v1/pause").error()).isEqualTo("ZooKeeper is away");
    }

    @Test
    void answersWhileTheReconcilerHangs() throws IOException {
        var released = new Semaphore(0);
        service.beforeSteering = released::acquireUninterruptibly;
        try {
            assertThat(get("/api/v1/status").json().get("steering_problem").asText())
                    .contains("did not answer");
            assertThat(get("/api/v1/findings").ids()).hasSize(3);
        } finally {
            released.release(2);
        }
    }

    @Test
    void keepsTheDetailsOfItsOwnFailureToItself() throws IOException {
        service.beforeSteering = () -> {
            throw new IllegalStateException("a detail");
        };

        Answer answer = post("/api/v1/pause");
        assertThat(answer.status()).isEqualTo(500);
        assertThat(answer.error()).doesNotContain("a detail");
    }
}
