package org.tiercel.oslo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
    private static JsonNode open(String body) throws Envelope.Unreadable {
        return Envelope.open(Envelope.parse(body.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\": 1}",
                "{\"a\": 1, \"b\": NaN}",
                "{\"oslo.message\": \"{\\\"a\\\": 1}\"}",
                "{\"oslo.message\": {\"a\": 1}}"
            })
    void opensAMessageWithOrWithoutItsEnvelope(String body) throws Exception {
        assertThat(open(body).path("a").asInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "hunter2",
                "\"hunter2\"",
                "{} hunter2",
                "{\"oslo.message\": \"hunter2\"}",
                "{\"oslo.message\": null}"
            })
    void describesWhatItCannotReadWithoutQuotingIt(String body) {
        assertThatThrownBy(() -> open(body))
                .isInstanceOf(Envelope.Unreadable.class)
                .hasMessageMatching("(has an oslo.message that )?is not.*")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aPingIsACallToTheBaseApiWhoseReplyIsKnownByItsId() throws Exception {
        var call = Envelope.open(Envelope.parse(Ping.call("id-1", "replies")));

        assertThat(Stream.of("namespace", "method", "_msg_id", "_reply_q")
                        .map(field -> call.path(field).asText()))
                .containsExactly("baseapi", "ping", "id-1", "replies");
        assertThat(Ping.answered(Envelope.seal(
                        Envelope.newMessage().put("_msg_id", "id-1").put("failure", "no"))))
                .contains("id-1");
        assertThat(Ping.answered("rubbish".getBytes(UTF_8))).isEmpty();
    }
}
