package org.tiercel.oslo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SkimmerTest {
    private final Skimmer skimmer = new Skimmer(Set.of("a", "b"));

    private static byte[] sealed(String message) {
        String text = message.replace("\\", "\\\\").replace("\"", "\\\"");
        return ("{\"oslo.version\": \"2.0\", \"oslo.message\": \"" + text + "\"}").getBytes(UTF_8);
    }

    private static Object outcome(Callable<JsonNode> open) throws Exception {
        try {
            return open.call();
        } catch (Envelope.Unreadable e) {
            return e.getMessage() + ", oversized: " + e.isOversized();
        }
    }

    private void assertAsEnvelope(byte[] body) throws Exception {
        assertThat(outcome(() -> skimmer.open(body))).isEqualTo(outcome(() -> Envelope.open(Envelope.parse(body))));
    }

    @Test
    void leavesOutWhatIsNotWantedAtAnyDepth() throws Exception {
        JsonNode message = skimmer.open(sealed("{\"x\": {\"a\": 1}, \"a\": [{\"b\": 2, \"y\": \"}\"}], \"z\": 3}"));

        assertThat(message).hasToString("{\"a\":[{\"b\":2}]}");
        assertThat(skimmer.open(Envelope.seal(Envelope.newMessage().put("a", 1).put("x", 2))))
                .hasToString("{\"a\":1}");
    }

    static Stream<String> messages() {
        return Stream.of(
                "{\"a\": [1, 4294967296, 99999999999999999999, 1.5, 1e400, NaN, true, false, null, {}]}",
                "{\"a\": \"\\\"\\\\\\n\\u00e9\\ud83d\", \"b\": 1, \"b\": 2}",
                "{\"a\": \"é\"}",
                "{\"a\":\n1}",
                "",
                "[]",
                "{} {}",
                "{\"a\": [1",
                "{\"x\": [1}",
                "{\"a\": [0, -0, -1, 999999999, 2147483648, 0.5, -1E+2, 1e-2], \"b\": \"\"}",
                "{\"\\u0061\": 1}",
                "{\"x\": 01}",
                "{\"x\": 1.}",
                "{\"x\": -}",
                "{\"x\": [1,]}",
                "{\"x\": 1,}",
                "{\"x\": nulll}",
                "{\"x\": \"\\u12\"}",
                "{\"x\": \"}",
                "{\"" + "x".repeat(60_000) + "\": 1}",
                "{\"x\": hunter2}",
                "{\"x\": \"\\q\"}",
                "{\"x\": " + "1".repeat(2000) + "}",
                "{\"x\": " + "[".repeat(200) + "]".repeat(200) + "}",
                "{\"x\": \"" + " ".repeat(Envelope.MAX_BYTES) + "\"}");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("messages")
    void readsAndRefusesAsEnvelopeDoes(String message) throws Exception {
        assertAsEnvelope(sealed(message));
    }

    @Test
    void aBodyThatIsCutOrHasOneByteChangedIsAsEnvelopeFindsIt() throws Exception {
        byte[] sound = sealed("{\"a\": \"\\\\\"}");
        for (int at = 0; at < sound.length; at++) {
            assertAsEnvelope(Arrays.copyOf(sound, at));
            for (byte other : new byte[] {'"', '\\', '}', 0, -1}) {
                byte[] body = sound.clone();
                body[at] = other;
                Object plain = outcome(() -> Envelope.open(Envelope.parse(body)));
                // A changed name is no longer wanted.
                if (!(plain instanceof JsonNode message) || message.has("a")) {
                    assertAsEnvelope(body);
                }
            }
        }
    }
}
