package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Event;

class PortOriginsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static Optional<Event> fromDelete(String networkInfo) {
        var instance =
                Map.of("uuid", "s", "info_cache", Map.of("nova_object.data", Map.of("network_info", networkInfo)));
        return PortOrigins.read(
                JSON.valueToTree(Map.of(
                        "method",
                        "terminate_instance",
                        "args",
                        Map.of("instance", Map.of("nova_object.data", instance)))),
                Instant.EPOCH);
    }

    @Test
    void believesOnlyWhatNovaSaysOutright() {
        assertThat(fromDelete("""
                [{"id": "a", "preserve_on_delete": false}, {"id": "b", "preserve_on_delete": true},
                 {"id": "c"}, {"id": "d", "preserve_on_delete": null}]
                """)).contains(new Event.Plugged(Instant.EPOCH, "s", List.of("a"), List.of("b")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "[{", "null", "7"})
    void passesOverACacheThatIsEmptyOrDamaged(String networkInfo) {
        assertThat(fromDelete(networkInfo)).isEmpty();
    }
}
