package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.bus.Json;
import org.tiercel.core.Silence;

class SilencesTest extends ServedApi {
    private static final String SILENCES = "/api/v1/silences";
    private static final String BODY = "{\"host\": \"c1\", \"for\": \"1h\"}";

    @Test
    void makesListsAndEndsASilence() throws IOException {
        Answer made = post(SILENCES, """
            {"host": "c1", "layer": "libvirt", "duration": "1h30m", "reason": "café"}""");

        assertThat(made.status()).isEqualTo(201);
        assertThat(made.json()).isEqualTo(Json.MAPPER.readTree("""
            {"id": "s-1", "host": "c1", "layer": "libvirt", "reason": "café",
             "created_at": "2026-12-25T10:15:00.000Z", "ends_at": "2026-12-25T11:45:00.000Z"}"""));
        assertThat(get(SILENCES).ids()).containsExactly("s-1");
        assertThat(get("/metrics").body()).contains("tiercel_silences 1.0");
        assertThat(send("DELETE", SILENCES + "/s-1", "Host: localhost").status())
                .isEqualTo(200);
        assertThat(send("DELETE", SILENCES + "/s-1", "Host: localhost").status())
                .isEqualTo(404);
        assertThat(get(SILENCES).ids()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                BODY,
                "\uFEFF" + BODY + "\r\n",
                "{\"host\": \" c1 \", \"layer\": null, \"for\": \"60 min\", \"reason\": null}",
                "{\"host\": \"c1\", \"layer\": \"host\", \"for\": \"1H\", \"reason\": \"a=100% b&c\"}"
            })
    void readsABodyAsCurlSendsIt(String body) throws IOException {
        assertThat(post(SILENCES, body, "Content-Type: application/x-www-form-urlencoded")
                        .status())
                .isEqualTo(201);
        assertThat(service.silences)
                .extracting(Silence::host, Silence::layer, Silence::endsAt)
                .containsExactly(tuple("c1", null, FakeService.START.plusSeconds(3600)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                                            | one JSON object
        []                                            | one JSON object
        host=c1                                       | see line 1
        {"host": "c1", "for": "1h"} {}                | one JSON object
        {"host": "c1", "host": "c2", "for": "1h"}     | each field once
        {"host": "c1", "for": "1h", "layers": "a"}    | is not a field
        {"for": "1h"}                                 | host is missing
        {"host": 7, "for": "1h"}                      | host must be a string
        {"host": "c*", "for": "1h"}                   | wildcard
        {"host": "c\\u001b", "for": "1h"}             | 'c\\u001b'
        {"host": "c1", "layer": "", "for": "1h"}      | layer is ''
        {"host": "c1"}                                | for is missing
        {"host": "c1", "for": 60}                     | needs a unit
        {"host": "c1", "for": "-1h"}                  | must be a duration
        {"host": "c1", "duration": "31d"}             | to 30d
        {"host": "c1", "for": "1h", "duration": "1h"} | give one
        """)
    void refusesABadBody(String body, String message) throws IOException {
        Answer answer = post(SILENCES, body);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains(message);
        assertThat(service.silences).isEmpty();
    }

    @Test
    void refusesWhatIsTooLongOrDeep() throws IOException {
        assertThat(post(SILENCES, BODY.replace("}", ", \"reason\": \"" + "x".repeat(201) + "\"}"))
                        .error())
                .contains("longer than 200");
        assertThat(post(SILENCES, "[".repeat(5000)).status()).isEqualTo(400);
        assertThat(post(SILENCES, BODY + " ".repeat(Dispatcher.SIZE_LIMIT)).status())
                .isEqualTo(413);
        assertThat(service.silences).isEmpty();
    }

    @Test
    void isMadeAndEndedByNoOtherSite() throws IOException {
        post(SILENCES, BODY);

        assertThat(post(SILENCES, BODY, "Origin: https://other.example").status())
                .isEqualTo(403);
        assertThat(send("DELETE", SILENCES + "/s-1", "Host: localhost", "Sec-Fetch-Site: cross-site")
                        .status())
                .isEqualTo(403);
        assertThat(service.silences).hasSize(1);
    }

    @Test
    void namesBothOfItsMethods() throws IOException {
        Answer answer = send("PUT", SILENCES, "Host: localhost");

        assertThat(answer.status()).isEqualTo(405);
        assertThat(answer.headers()).contains("GET, POST");
    }
}
