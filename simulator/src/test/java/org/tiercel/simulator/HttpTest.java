package org.tiercel.simulator;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.simulator.api.HttpCall;
import org.tiercel.simulator.nova.Tuning;

class HttpTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final SimulatedCloud cloud = SimulatedCloud.start(1, 1, Tuning.NOVA.withMaxLimit(2));
    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private String token = "none";
    private String compute;

    @BeforeEach
    void logIn() throws Exception {
        HttpResponse<String> response = logIn(cloud.environment().get("OS_PASSWORD"));
        token = response.headers().firstValue("X-Subject-Token").orElseThrow();
        compute = JSON.readTree(response.body())
                .at("/token/catalog/1/endpoints/0/url")
                .asText();
    }

    @AfterEach
    void close() {
        cloud.close();
    }

    @ParameterizedTest
    @CsvSource({
        "vm_state=building, 1",
        "vm_state=active, 0",
        "changes-since=2001-01-01T00%3A00%3A00Z, 1",
        "changes-since=9001-01-01T00%3A00%3A00Z, 0"
    })
    void listsOnlyWhatAFilterSelects(String filter, int count) throws Exception {
        cloud.unbind("conductor");
        cloud.boot("a", null);

        assertThat(get(compute + "/servers/detail?all_tenants=1&" + filter).path("servers"))
                .hasSize(count);
    }

    @Test
    void listsNewestFirstAndTakesADeletedServerAsAMarker() throws Exception {
        cloud.unbind("conductor");
        List<String> ids =
                Stream.of("a", "b", "c").map(name -> cloud.boot(name, null)).toList();

        JsonNode first = get(compute + "/servers/detail?all_tenants=1");
        cloud.delete(ids.get(1));
        JsonNode second = get(first.at("/servers_links/0/href").asText());

        assertThat(first.path("servers"))
                .extracting(server -> server.path("name").asText())
                .containsExactly("c", "b");
        assertThat(second.path("servers"))
                .extracting(server -> server.path("name").asText())
                .containsExactly("a");
        assertThat(second.has("servers_links")).isFalse();
    }

    @Test
    void listsOnlyTheHypervisorsAfterAMarker() throws Exception {
        String path = compute + "/os-hypervisors/detail";
        JsonNode all = get(path).path("hypervisors");

        assertThat(all).hasSize(1);
        assertThat(get(path + "?marker=" + all.at("/0/id").asText()).get("hypervisors"))
                .isEmpty();
    }

    @Test
    void remembersTheBuildOfAServerThatWasThereAtTheStart() throws Exception {
        cloud.populate(2);
        JsonNode servers = get(compute + "/servers/detail?all_tenants=1").path("servers");
        String stopped = servers.at("/0/id").asText();
        cloud.stop(stopped);

        assertThat(actionsOf(stopped)).containsExactly("stop", "create");
        assertThat(actionsOf(servers.at("/1/id").asText())).containsExactly("create");
    }

    private List<String> actionsOf(String serverId) throws Exception {
        return get(compute + "/servers/" + serverId + "/os-instance-actions").findValuesAsText("action");
    }

    @Test
    void logsEveryCallThatWasMeantToChangeSomething() throws Exception {
        cloud.unbind("conductor");
        String path = "/servers/" + cloud.boot("web", null);
        get(compute + path);
        send("POST", compute + path + "/action", "{\"os-stop\": null}");
        send("DELETE", compute + path, "");
        token = "forged";
        send("DELETE", compute + path, "");

        assertThat(cloud.mutations())
                .containsExactly(
                        new HttpCall("compute", "POST", path + "/action", "{\"os-stop\": null}", "admin", 409),
                        new HttpCall("compute", "DELETE", path, "", "admin", 204),
                        new HttpCall("compute", "DELETE", path, "", null, 401));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET  | /servers?limit=many |                             | 400
            GET  | /servers?changes-since=x |                        | 400
            GET  | /servers?marker=x   |                             | 400
            GET  | /flavours           |                             | 404
            POST | /servers            | not json                    | 400
            POST | /servers/x/action   | {"reboot": {"type": "KIND"}} | 400
            POST | /servers/x/action   | {"os-stop": null}           | 404
            """)
    void refusesBadRequestsAsNovaDoes(String method, String path, String body, int status) throws Exception {
        HttpResponse<String> response = send(method, compute + path, requireNonNullElse(body, ""));
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(JSON.readTree(response.body()).findValue("code").asInt()).isEqualTo(status);
        assertThat(response.headers().map()).containsKeys("date", "x-openstack-request-id");
    }

    @Test
    void refusesAWrongPassword() throws Exception {
        assertThat(logIn("wrong").statusCode()).isEqualTo(401);
    }

    private HttpResponse<String> logIn(String password) throws Exception {
        return send("POST", cloud.environment().get("OS_AUTH_URL") + "/auth/tokens", """
                {"auth": {"identity": {"methods": ["password"], "password": {"user": {"name": "admin", "password": "%s"}}},
                          "scope": {"project": {"name": "admin"}}}}
                """.formatted(password));
    }

    private JsonNode get(String url) throws Exception {
        return JSON.readTree(send("GET", url, "").body());
    }

    private HttpResponse<String> send(String method, String url, String body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .header("X-Auth-Token", token)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).get(30, TimeUnit.SECONDS);
    }
}
