package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;

class VolumeMessagesTest {
    private static final String QUEUE = "cinder-volume.store.example@lvm.store.example";

    private static List<Event.VolumeStep> read(String routingKey, String method, String args) throws IOException {
        String message = """
                {"_context_request_id": "req-1", "_context_project_id": "asker", "_context_auth_token": "secret",
                 "method": "%s", "args": %s}""".formatted(method, args);
        return Messages.read(new ObjectMapper().readTree(message), routingKey, "bus", Instant.EPOCH).stream()
                .filter(Event.VolumeStep.class::isInstance)
                .map(Event.VolumeStep.class::cast)
                .toList();
    }

    @Test
    void keepsWhatARepairNeedsAndNothingElse() throws IOException {
        var step = read(QUEUE, "extend_volume", """
                {"new_size": 3, "volume": {"versioned_object.data": {"id": "v", "project_id": "owner"}}}""").get(0);
        assertThat(step.owner()).isEqualTo(ServiceId.volume("store.example@lvm"));
        assertThat(step.details()).isEqualTo(Map.of("new_size", "3", "asked_by", "asker", "project_id", "owner"));
        assertThat(step.toString()).doesNotContain("secret");
    }

    @Test
    void knowsABackendWhoseNameHasAColon() throws IOException {
        var backend = ServiceId.volume("rbd:volumes@rbd-1");
        var begun = new ObjectMapper().readTree("""
                {"_context_request_id": "req-1", "event_type": "volume.delete.start",
                 "publisher_id": "volume.rbd:volumes@rbd-1#rbd-1", "payload": {"volume_id": "v"}}""");

        assertThat(read(
                        "cinder-volume.rbd:volumes@rbd-1.rbd:volumes",
                        "delete_volume",
                        "{\"volume\": {\"id\": \"v\"}}"))
                .extracting(Event.VolumeStep::owner)
                .containsExactly(backend);
        assertThat(Messages.read(begun, "tiercel.info", "bus", Instant.EPOCH))
                .map(event -> ((Event.VolumeStep) event).owner())
                .containsExactly(backend);
        assertThat(ServiceId.parse(backend.id())).isEqualTo(backend);
    }

    @Test
    void theCallThatBeginsAnAttachIsNoticedAndIsNoCast() throws IOException {
        var call = new ObjectMapper().readTree("""
                {"_context_request_id": "req-1", "_msg_id": "m", "method": "reserve_block_device_name",
                 "args": {"volume_id": "v", "instance": {"nova_object.data": {"uuid": "s1"}}}}""");

        assertThat(Messages.read(call, "compute.c1", "bus", Instant.EPOCH))
                .hasSize(2)
                .endsWith(new Event.Reserving(Instant.EPOCH, "s1", "v"))
                .first()
                .isInstanceOfSatisfying(Event.Notice.class, notice -> {
                    assertThat(notice.type()).isEqualTo("reserve_block_device_name");
                    assertThat(notice.server().id()).isEqualTo("s1");
                });
    }

    @Test
    void notesTheSourceOfACreate() throws IOException {
        var steps = read(QUEUE, "create_volume", """
                {"request_spec": {"versioned_object.data": {"image_id": "i"}}, "volume": {"id": "v"}}""");
        assertThat(steps.get(0).details()).containsEntry("source_id", "i");
    }

    @Test
    void leavesCastsThatOnlyShareAName() throws IOException {
        assertThat(read(QUEUE, "delete_volume", "{\"volume\": {\"id\": \"v\"}}"))
                .hasSize(1);
        assertThat(read(QUEUE, "delete_volume", "{\"unmanage_only\": true, \"volume\": {\"id\": \"v\"}}"))
                .isEmpty();
        assertThat(read(QUEUE, "delete_volume", "{\"volume\": {\"id\": \"v\", \"use_quota\": false}}"))
                .isEmpty();
        assertThat(read("compute.c1", "extend_volume", "{\"volume\": {\"id\": \"v\"}}"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {QUEUE, "cinder-volume.a.b.a.b", "cinder-scheduler", "compute.c1"})
    void aQueueNamesItsReader(String queue) {
        assertThat(ServiceId.reading(queue, "bus").map(ServiceId::queue)).contains(queue);
        assertThat(ServiceId.reading("x" + queue, "bus")).isEmpty();
    }

    @Test
    void notesThatADeleteTakesTheSnapshotsToo() throws IOException {
        String args = "{\"cascade\": %s, \"volume\": {\"id\": \"v\"}}";
        assertThat(read(QUEUE, "delete_volume", args.formatted(true)).get(0).details())
                .containsEntry("cascade", "true");
        assertThat(read(QUEUE, "delete_volume", args.formatted(false)).get(0).details())
                .doesNotContainKey("cascade");
    }
}
