package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.openstack.MockCloud.LOGIN;
import static org.tiercel.openstack.MockCloud.NOVA;
import static org.tiercel.openstack.MockCloud.endpoint;
import static org.tiercel.openstack.MockCloud.json;
import static org.tiercel.openstack.MockCloud.text;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Budget;
import org.tiercel.core.cloud.ComputeService;

class SessionTest extends CloudFixture {
    @BeforeEach
    void novaAnswers() {
        mock.on(COMPUTES, NO_COMPUTES);
    }

    @Test
    void connectsOnlyWhenAskedAndChargesEachCall() throws Exception {
        var budget = new Budget(4, Duration.ofDays(365));
        var client = client(mock.config(), Duration.ofSeconds(20), budget);
        assertThat(mock.seen).isEmpty();
        mock.on(COMPUTES, text(502, ""), NO_COMPUTES);

        client.computes();

        assertThat(counted).containsExactly("identity ok", "compute ok", "compute failed", "compute ok");
        assertThat(budget.tryTake()).isFalse();
    }

    @Test
    void renewsATokenBeforeItExpires() throws Exception {
        for (int minutes : List.of(0, 40, 10)) {
            pass(Duration.ofMinutes(minutes));
            cloud.computes();
        }

        assertThat(tokensUsed()).containsExactly("secret-token-1", "secret-token-1", "secret-token-2");
    }

    @Test
    void keepsAGoodTokenWhileKeystoneIsDown() throws Exception {
        cloud.computes();
        mock.on(LOGIN, text(500, ""));
        pass(Duration.ofMinutes(50));

        assertThat(cloud.computes()).isEmpty();

        pass(Duration.ofMinutes(11));
        assertThat(failure(cloud::computes)).hasMessageStartingWith("Keystone is down");
    }

    @Test
    void renewsATokenThatIsRefused() throws Exception {
        mock.on(COMPUTES, text(401, ""), NO_COMPUTES);

        cloud.computes();

        assertThat(tokensUsed()).containsExactly("secret-token-1", "secret-token-2");
    }

    @Test
    void threadsShareOneLogin() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            Callable<List<ComputeService>> read = cloud::computes;
            for (var result : threads.invokeAll(Collections.nCopies(8, read))) {
                assertThat(result.get()).isEmpty();
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(mock.calls(LOGIN)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 503})
    void namesKeystoneWhenItIsDown(int novasAnswer) throws Exception {
        cloud.computes();
        mock.on(LOGIN, text(503, ""));
        mock.on("GET /identity/v3", text(503, ""));
        mock.on(COMPUTES, text(novasAnswer, "invalid token"));

        assertThat(failure(cloud::computes))
                .hasMessageStartingWith("Keystone is down")
                .hasMessageNotContaining("invalid");
    }

    @ParameterizedTest
    @CsvSource({"GET, true", "POST, false"})
    void namesTheAccessRulesOfACredentialThatIsRefused(String method, boolean onlyReads) throws Exception {
        mock.on(LOGIN, mock.tokenAllowing(method));
        mock.on(COMPUTES, text(401, ""));

        assertThat(failure(cloud::computes)).hasMessageContaining("access rules");
        assertThat(cloud.onlyReads()).isEqualTo(onlyReads);
    }

    @Test
    void blamesNoAccessRulesWhereThereAreNone() throws Exception {
        mock.on(COMPUTES, text(401, ""));

        assertThat(failure(cloud::computes)).hasMessageNotContaining("access rules");
        assertThat(cloud.onlyReads()).isFalse();
    }

    @Test
    void saysWhenOnlyNovaCannotReachKeystone() {
        mock.on(COMPUTES, json(503, "{'message': 'The Keystone service is temporarily unavailable.'}"));

        assertThat(failure(cloud::computes)).hasMessageStartingWith("Nova cannot check tokens with Keystone");
    }

    @ParameterizedTest
    @CsvSource({
        "keystoneauth1.exceptions.connection.ConnectFailure, Neutron",
        "neutronclient.common.exceptions.ServiceUnavailable, Neutron",
        "oslo_db.exception.DBConnectionError, its database"
    })
    void namesWhatFailedBehindNova(String exception, String culprit) {
        mock.on(
                SERVER,
                text(
                        500,
                        "{\"computeFault\": {\"message\": \"Unexpected API Error.\\n<class '" + exception + "'>\"}}"));

        assertThat(failure(() -> cloud.inspect("s1")))
                .hasMessageStartingWith("Nova's call to " + culprit + " failed")
                .hasMessageEndingWith(exception);
    }

    @Test
    void aWrongPasswordIsTriedOnceAndNamesTheUser() {
        mock.on(LOGIN, json(401, "{'error': {'message': 'The request requires authentication.'}}"));

        assertThat(failure(cloud::computes)).hasMessageContaining("does not accept user tiercel in project ops");
        assertThat(mock.calls(LOGIN)).hasSize(1);
    }

    @Test
    void anEchoedSecretIsHidden() {
        mock.on(COMPUTES, text(400, "bad\u001b[2J\n secret-token-1 and " + MockCloud.PASSWORD));

        assertThat(failure(cloud::computes)).hasMessageEndingWith("*** and ***");
    }

    @Test
    void waitsAsLongAsAsked() throws Exception {
        mock.on(COMPUTES, text(429, "", "Retry-After", "3"), NO_COMPUTES);

        cloud.computes();

        assertThat(waits).containsExactly(Duration.ofSeconds(3));
    }

    @Test
    void staysAwayWhenAskedToButNotForEver() throws Exception {
        mock.on(COMPUTES, text(429, "", "Retry-After", "99999999999999999999"), NO_COMPUTES);

        assertThat(failure(cloud::computes)).hasMessageContaining("429");
        assertThat(failure(cloud::computes)).hasMessageContaining("asked not to be called for another 2 min");
        assertThat(mock.calls(COMPUTES)).hasSize(1);
        assertThat(waits).isEmpty();

        pass(Duration.ofMinutes(2));
        assertThat(cloud.computes()).isEmpty();
    }

    @Test
    void aRetryDateIsReadOnTheServicesClock() {
        var headers = HttpHeaders.of(
                Map.of(
                        "Date",
                        List.of("Mon, 01 Jan 2001 00:00:00 GMT"),
                        "Retry-After",
                        List.of("Mon, 01 Jan 2001 00:00:04 GMT")),
                (name, value) -> true);
        var reply = new Reply(
                Call.get(Service.COMPUTE, mock.url()), 429, headers, new ObjectMapper().missingNode(), "", now.get());

        assertThat(reply.retryAfter()).contains(Duration.ofSeconds(4));
    }

    @Test
    void followsARedirectOnlyWithinTheHost() throws Exception {
        try (var elsewhere = new MockCloud()) {
            mock.on("GET /moved", NO_COMPUTES);
            mock.on(
                    COMPUTES,
                    text(302, "", "Location", "/moved"),
                    text(302, "", "Location", elsewhere.url() + "/moved"));

            assertThat(cloud.computes()).isEmpty();
            assertThat(failure(cloud::computes)).hasMessageContaining("redirect");
            assertThat(elsewhere.seen).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"2.1, 2.65, 2.65", "2.1, 2.93, 2.69", "2.1, 2.104, 2.69", "2.88, 2.120, 2.88"})
    void asksForTheLowestUsefulMicroversion(String min, String max, String chosen) throws Exception {
        mock.on("GET " + NOVA + "/", MockCloud.versions(min, max));

        cloud.computes();

        assertThat(mock.calls(COMPUTES).get(0).headers().getFirst("OpenStack-API-Version"))
                .isEqualTo("compute " + chosen);
    }

    @Test
    void refusesANovaThatIsTooOld() {
        mock.on("GET " + NOVA + "/", MockCloud.versions("2.1", "2.9"));

        assertThat(failure(cloud::computes)).hasMessageContaining("too old").hasMessageContaining("needs 2.62");
    }

    @ParameterizedTest
    @CsvSource({
        "/compute, /compute/v2.1",
        "/compute/v2.1/, /compute/v2.1",
        "/compute/v2/p1, /compute/v2.1/p1",
        "/compute/v2.1/%(project_id)s, /compute/v2.1/p1"
    })
    void findsNovaFromAnyFormOfItsUrl(String given, String used) throws Exception {
        var client = client(mock.config("OS_COMPUTE_ENDPOINT_OVERRIDE", mock.url() + given));

        assertThat(client.describe("compute")).isEqualTo("Nova at " + mock.url() + used + ", microversion 2.69");
    }

    @Test
    void picksTheRegionAndInterface() throws Exception {
        mock.on(
                LOGIN,
                mock.token(
                        "admin",
                        endpoint("public", "One", mock.url() + NOVA + "/a"),
                        endpoint("public", "Two", mock.url() + NOVA + "/b"),
                        endpoint("internal", "Two", mock.url() + NOVA + "/c")));

        assertThat(client(mock.config("OS_REGION_NAME", "Two", "OS_ENDPOINT_TYPE", "internalURL"))
                        .describe("compute"))
                .contains(NOVA + "/c,");
        assertThat(failure(() -> cloud.describe("compute"))).hasMessageContaining("several regions");
        assertThat(failure(() -> client(mock.config("OS_REGION_NAME", "Three")).describe("compute")))
                .hasMessage("The catalog has no public endpoint for Nova in Three."
                        + " It has: public in One, public in Two, internal in Two");
    }

    @Test
    void describesTheOtherServices() throws Exception {
        assertThat(cloud.describe("placement"))
                .isEqualTo("Placement at " + mock.url() + "/placement, microversion 1.0");
        assertThat(cloud.describe("identity"))
                .isEqualTo("Keystone v3.14 at " + mock.url() + "/identity/v3, as user tiercel in project ops");
    }

    private List<String> tokensUsed() {
        return mock.calls(COMPUTES).stream()
                .map(call -> call.headers().getFirst("X-Auth-Token"))
                .toList();
    }
}
