package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.bus.Json;
import org.tiercel.core.Event;

class NotificationsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    compute_task.migrate_server        | {"instance_id": "s1"}                         | migrate_server
                    compute_task.migrate_server.error  | {"nova_object.data": {"instance_uuid": "s1"}} | migrate_server
                    compute_task.rebuild_server        | {"instance_id": "s1"}                         | rebuild_server
                    compute_task.build_instances.error | {"nova_object.data": {"instance_uuid": "s1"}} | build_instances
                    """)
    void whatTheConductorGivesUpIsAnErrorInEitherFormat(String type, String payload, String task) throws Exception {
        var message = Json.MAPPER.readTree("{\"event_type\": \"%s\", \"payload\": %s}".formatted(type, payload));

        var notice = (Event.Notice) Notifications.read(message, Instant.EPOCH).orElseThrow();

        assertThat(notice.type()).isEqualTo("compute_task." + task + ".error");
        assertThat(notice.server().id()).isEqualTo("s1");
    }
}
