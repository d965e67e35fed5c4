package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.tiercel.bus.Json;
import org.tiercel.core.cloud.CloudException;

/** What must hold of the readers of OpenStack's answers for any input. None of them makes a call. */
public final class AnswerInputs {
    private static final List<NovaJson.Row<?>> READERS = List.of(
            NovaJson::resident,
            NovaJson::migration,
            NovaJson::action,
            NovaJson::compute,
            Rows::port,
            Rows::floatingIp,
            Rows::volume,
            Rows::attachment,
            Rows::volumeSnapshot,
            Rows::volumeService,
            Rows::image);

    private AnswerInputs() {}

    /** As a row of each kind, as a page, as an error and as a header. Returns whether it was some kind of row. */
    public static boolean answer(String text) {
        var headers =
                HttpHeaders.of(Map.of("Retry-After", List.of(text), "Date", List.of(text)), (name, value) -> true);
        var reply = new Reply(
                Call.get(Service.COMPUTE, "http://127.0.0.1/"), 500, headers, json(text), text, Instant.EPOCH);
        reply.retryAfter();
        reply.culprit();
        new Skew().of(reply);
        assertThat(reply.explanation("hunter2")).doesNotContainPattern("\\p{Cc}");

        var answer = new NovaJson(reply, Duration.ofSeconds(3));
        reads(answer, (in, row) -> in.next("links").orElse(""));
        return READERS.stream().filter(reader -> reads(answer, reader)).count() > 0;
    }

    /** What is read goes into Kafka, and must come out again. */
    private static boolean reads(NovaJson answer, NovaJson.Row<?> reader) {
        try {
            Object row = reader.read(answer, answer.root());
            assertThat(Json.MAPPER.readValue(Json.bytes(row), row.getClass())).isNotNull();
            return true;
        } catch (CloudException e) {
            assertThat(e.getMessage()).isNotBlank().doesNotContainPattern("\\p{Cc}");
            return false;
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static JsonNode json(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }
}
