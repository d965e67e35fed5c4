package org.tiercel.openstack;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.openstack.MockCloud.NOVA;
import static org.tiercel.openstack.MockCloud.json;
import static org.tiercel.openstack.MockCloud.text;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Budget;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;

class SendTest extends CloudFixture {
    private static final String ACTION = "POST " + NOVA + "/servers/s1/action";
    private static final MockCloud.Answer ACCEPTED = text(202, "", "X-OpenStack-Request-Id", "req-1");

    @ParameterizedTest
    @EnumSource(from = "RESET_TO_ACTIVE", to = "CLEAR_FORCED_DOWN")
    void makesTheCallThatTheActDescribes(Act act) throws Exception {
        mock.on(line(act), ACCEPTED);

        assertThat(cloud.send(act, "s1")).contains("req-1");
        assertThat(mock.calls(line(act)))
                .extracting(MockCloud.Seen::body)
                .containsExactly(requireNonNullElse(act.body(), ""));
    }

    @ParameterizedTest
    @CsvSource({
        "400, REFUSED, 1",
        "403, REFUSED, 1",
        "404, REFUSED, 1",
        "409, REFUSED, 1",
        "401, NOT_SENT, 2",
        "429, NOT_SENT, 3",
        "307, UNKNOWN, 1",
        "500, UNKNOWN, 1",
        "502, UNKNOWN, 1",
        "503, UNKNOWN, 1",
        "504, UNKNOWN, 1"
    })
    void repeatsOnlyWhatNeverRan(int status, Outcome outcome, int calls) {
        mock.on(ACTION, text(status, "no", "Retry-After", "1", "Location", NOVA + "/servers/s1/action"));

        assertThat(failure(() -> cloud.send(Act.STOP, "s1")).outcome()).isEqualTo(outcome);
        assertThat(mock.calls(ACTION)).hasSize(calls);
    }

    @ParameterizedTest
    @EnumSource(names = {"HARD_REBOOT", "DELETE"})
    void aBrokenConnectionIsUnknownAndNotRepeated(Act act) throws Exception {
        mock.on(COMPUTES, NO_COMPUTES);
        cloud.computes();
        mock.on(line(act), MockCloud.hangUp(), ACCEPTED);

        assertThat(failure(() -> cloud.send(act, "s1")).outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(mock.calls(line(act)))
                .singleElement()
                .extracting(MockCloud.Seen::clientPort)
                .as("a connection of its own")
                .isNotEqualTo(mock.calls(COMPUTES).get(0).clientPort());
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 429})
    void aChangeIsNotSentAgainOnceTheLeaseIsLost(int status) throws Exception {
        mock.on(COMPUTES, NO_COMPUTES);
        mock.on(ACTION, text(status, "no", "Retry-After", "1"), ACCEPTED);
        cloud.changeOnlyWhile(() -> mock.calls(ACTION).isEmpty());

        assertThat(failure(() -> cloud.send(Act.STOP, "s1")))
                .hasMessageContaining("lease")
                .extracting(CloudException::outcome)
                .isEqualTo(Outcome.NOT_SENT);
        assertThat(mock.calls(ACTION)).hasSize(1);
        assertThat(cloud.computes()).as("reads go on").isEmpty();
    }

    @Test
    void anAnswerThatNeverEndsIsUnknown() throws Exception {
        var impatient = client(mock.config(), Duration.ofSeconds(3), new Budget(100, Duration.ofSeconds(1)));
        mock.on(ACTION, MockCloud.stall());

        CloudException failure = failure(() -> impatient.send(Act.STOP, "s1"));

        assertThat(failure).hasMessageContaining("did not answer POST");
        assertThat(failure.outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(mock.calls(ACTION)).hasSize(1);
    }

    @Test
    void noConnectionIsNotSent() throws Exception {
        cloud.describe("compute");
        mock.close();

        CloudException failure = failure(() -> cloud.send(Act.STOP, "s1"));

        assertThat(failure).hasMessageStartingWith("Nova at " + mock.url() + " cannot be reached");
        assertThat(failure.outcome()).isEqualTo(Outcome.NOT_SENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {MockCloud.LOGIN, "GET " + NOVA + "/"})
    void aFailureBeforeTheCallIsNotSent(String earlier) {
        mock.on(earlier, MockCloud.hangUp());

        assertThat(failure(() -> cloud.send(Act.STOP, "s1")).outcome()).isEqualTo(Outcome.NOT_SENT);
        assertThat(mock.calls(ACTION)).isEmpty();
    }

    @Test
    void anAllocationIsAlreadyFreeOnlyIfPlacementSaysSo() throws Exception {
        mock.on(
                line(Act.FREE_ALLOCATION),
                json(
                        404,
                        "{'errors': [{'status': 404, 'detail': 'No allocations'}]}",
                        "X-OpenStack-Request-Id",
                        "req-2"),
                text(404, "<h1>Not Found</h1>"));

        assertThat(cloud.send(Act.FREE_ALLOCATION, "s1")).contains("req-2");
        assertThat(failure(() -> cloud.send(Act.FREE_ALLOCATION, "s1")).outcome())
                .isEqualTo(Outcome.REFUSED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "s1/os-interface/p1"})
    void anIdCannotNameAnotherResource(String id) {
        assertThat(failure(() -> cloud.send(Act.DELETE, id)).outcome()).isEqualTo(Outcome.NOT_SENT);
        assertThat(mock.seen).isEmpty();
    }

    private static String line(Act act) {
        return act.method() + " " + (act.service().equals("compute") ? NOVA : "/placement") + act.path("s1");
    }
}
