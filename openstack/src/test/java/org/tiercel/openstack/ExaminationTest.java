package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.openstack.MockCloud.json;
import static org.tiercel.openstack.MockCloud.text;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.VolumeService;

class ExaminationTest extends ExaminerFixture {
    private static final String ACTIONS = SERVER + "/os-instance-actions";
    private static final String BY_UUID = NOVA + "/servers?all_tenants=1&limit=1&uuid=s1";
    private static final String ACTION = """
            {'action': 'attach_volume', 'request_id': 'req-1', 'project_id': 'p2', 'start_time': %s,
             'events': [{'event': 'compute_attach_volume', 'host': 'a', 'finish_time': null}]}""".formatted(THEN);
    private static final String MIGRATION = """
            {'uuid': 'm1', 'instance_uuid': 's1', 'migration_type': 'resize', 'status': 'migrating',
             'source_compute': 'a', 'dest_compute': null, 'created_at': %s, 'updated_at': null}""".formatted(THEN);
    private static final String ADDRESS =
            "{'id': 'f1', 'floating_ip_address': '192.0.2.7', 'port_id': 'n1', 'created_at': %s}".formatted(THEN);
    private static final String HELD = """
            {'allocations': {'rp-a': {'resources': {'VCPU': 2}}}, 'consumer_generation': 3,
             'project_id': 'p2', 'user_id': 'u2', 'consumer_type': 'unknown'}""";

    @BeforeEach
    void fill() {
        shows(SERVER, "server", server("s1", "active"));
        lists(ACTIONS, "instanceActions", ACTION);
        shows(ACTIONS + "/req-1", "instanceAction", ACTION);
        lists(SERVER + "/os-volume_attachments", "volumeAttachments", "{'volumeId': 'v1'}");
        lists(COMPUTES + "&host=a", "services", COMPUTE_ROW);
        lists(NOVA + "/os-migrations?instance_uuid=s1", "migrations", MIGRATION);
        lists(NOVA + "/os-migrations?host=a", "migrations", MIGRATION);
        shows(NOVA + "/os-hypervisors/rp-a", "hypervisor", HYPERVISOR);
        mock.on(PLACEMENT + "/resource_providers/rp-a", json(200, PROVIDER));
        mock.on(PLACEMENT + "/allocations/s1", json(200, HELD));
        mock.on(PLACEMENT + "/allocations/m1", json(200, HELD));
        lists(NEUTRON + "/ports?device_id=s1", "ports", port("n1"));
        shows(NEUTRON + "/ports/n1", "port", port("n1"));
        lists(NEUTRON + "/floatingips?port_id=n1", "floatingips", ADDRESS);
        shows(NEUTRON + "/floatingips/f1", "floatingip", ADDRESS);
        shows(CINDER + "/volumes/v1", "volume", VOLUME);
        lists(CINDER + "/os-services?binary=cinder-volume", "services", VOLUME_SERVICE);
        Stream.of("&instance_id=s1", "&volume_id=v1", "&id=at1").forEach(this::attaches);
    }

    private Dossier examine(Subject.Type type, String id) throws CloudException {
        return examiner.examine(new Subject(type, id, id));
    }

    @Test
    void readsAllThatAServerHasAndNoSecret() throws Exception {
        Dossier found = examine(Subject.Type.SERVER, "s1");

        assertThat(found.allocations())
                .containsExactly(
                        new Allocation("s1", "rp-a", Map.of("VCPU", 2L), 3L, "p2", "u2"),
                        new Allocation("m1", "rp-a", Map.of("VCPU", 2L), 3L, "p2", "u2"));
        assertThat(found.providers()).map(Provider::host).containsExactly("a");
        assertThat(found.floatingIps()).map(FloatingIp::portId).containsExactly("n1");
        assertThat(found.attachments()).map(Attachment::id).containsExactly("at1");
        assertThat(found.migrations())
                .singleElement()
                .extracting(Migration::updatedAt)
                .isNotNull();
        assertThat(found.hasPlacement()).isTrue();
        assertThat(found.toString()).doesNotContain("hush");
    }

    @Test
    void tellsNoPlacementFromNoAllocation() throws Exception {
        logIn("admin", false);

        assertThat(examine(Subject.Type.ALLOCATION, "s1").hasPlacement()).isFalse();
    }

    @Test
    void readsAnOlderPlacementWithoutConsumerTypes() throws Exception {
        mock.on(PLACEMENT + "/allocations/s1", json(406, "{}"), json(200, HELD));

        assertThat(examine(Subject.Type.ALLOCATION, "s1").allocations()).hasSize(2);
        assertThat(mock.calls(PLACEMENT + "/allocations/s1"))
                .map(call -> call.headers().getFirst("OpenStack-API-Version"))
                .containsExactly("placement 1.38", "placement 1.28");
    }

    @Test
    void findsTheServerOfAConsumerThatIsAMigration() throws Exception {
        mock.on(NOVA + "/servers/m1", NOT_FOUND);
        mock.on(NOVA + "/servers/m1/os-instance-actions", NOT_FOUND);
        lists(NOVA + "/servers?all_tenants=1&limit=1&uuid=m1", "servers");

        assertThat(examine(Subject.Type.ALLOCATION, "m1").snapshot()).isNotNull();

        lists(COMPUTES + "&host=a", "services", "{'host': 'a', 'status': 'UNKNOWN'}");
        lists(NOVA + "/os-migrations?host=a", "migrations");
        assertThat(failure(() -> examine(Subject.Type.ALLOCATION, "m1"))).hasMessageContaining("cell may be down");
    }

    @Test
    void findsAMigrationWithOrWithoutItsServersId() throws Exception {
        assertThat(examiner.examine(new Subject(Subject.Type.MIGRATION, "m1", "s1"))
                        .migrations())
                .hasSize(1);

        lists(NOVA + "/os-migrations?limit=1000", "migrations", MIGRATION);
        assertThat(examine(Subject.Type.MIGRATION, "m1").snapshot()).isNotNull();
    }

    @Test
    void readsBothSidesOfAnAttachment() throws Exception {
        Dossier found = examine(Subject.Type.ATTACHMENT, "at1");

        assertThat(found.attachments()).containsExactly(new Attachment("at1", "v1", "s1", "attached", null, "a"));
        assertThat(found.volumeService()).isEqualTo(new VolumeService("cinder-volume", "c@lvm", false, false));
        assertThat(found.attachedTo()).singleElement().satisfies(side -> {
            assertThat(side.volumeIds()).containsExactly("v1");
            assertThat(side.actions().get(0).steps())
                    .containsExactly(new ServerAction.Step("compute_attach_volume", "a", false));
        });
    }

    @Test
    void followsAFloatingIpToADeletedServer() throws Exception {
        mock.on(SERVER, NOT_FOUND);

        Dossier found = examine(Subject.Type.FLOATING_IP, "f1");

        assertThat(found.ports()).hasSize(1);
        assertThat(found.snapshot()).isNull();
        assertThat(found.history()).hasSize(1);
    }

    @Test
    void asksNovaNothingAboutAPropertyThatIsNoId() throws Exception {
        mock.on(
                "GET /image/v2/images/i1",
                json(
                        200,
                        "{'id': 'i1', 'status': 'queued', 'instance_uuid': '../flavors', 'created_at': %s}"
                                .formatted(THEN)));

        assertThat(examine(Subject.Type.IMAGE, "i1").image())
                .extracting(Image::serverId)
                .isNull();
        assertThat(mock.seen).noneMatch(call -> call.line().startsWith(NOVA));
    }

    @Test
    void doesNotTrustA404FromACellThatIsDown() {
        mock.on(SERVER, NOT_FOUND);
        mock.on(ACTIONS, json(500, "{'computeFault': {'message': 'Unexpected API Error.'}}"));

        assertThat(failure(() -> examine(Subject.Type.PORT, "n1"))).hasMessageContaining("500");
    }

    @Test
    void doesNotTrustA404ForAServerThatIsStillListed() throws Exception {
        mock.on(SERVER, NOT_FOUND);
        mock.on(ACTIONS, NOT_FOUND);
        lists(BY_UUID, "servers", "{'id': 's1'}");
        assertThat(failure(() -> examine(Subject.Type.PORT, "n1"))).hasMessageContaining("mapping");

        lists(BY_UUID, "servers");
        assertThat(examine(Subject.Type.PORT, "n1").snapshot()).isNull();
    }

    @Test
    void trustsOnlyTheServicesOwn404() throws Exception {
        mock.on(NEUTRON + "/ports/n1", text(404, "<html>/v2.0/ports/n1 not found</html>"));
        assertThat(failure(() -> examine(Subject.Type.PORT, "n1"))).hasMessageContaining("404");

        mock.on(NEUTRON + "/ports/n1", json(404, "{'NeutronError': {'message': 'Port n1 could not be found.'}}"));
        assertThat(examine(Subject.Type.PORT, "n1").ports()).isEmpty();
    }

    @Test
    void sendsAFixOnceWithItsOwnBody() throws Exception {
        mock.on("POST /placement/allocations", text(204, "", "X-OpenStack-Request-Id", "req-9"));
        mock.on("DELETE /network/v2.0/ports/n1", json(500, "{}"));

        assertThat(examiner.send(new Fix(Act.MOVE_ALLOCATION, "s1", "{}"))).contains("req-9");
        assertThat(mock.calls("POST /placement/allocations"))
                .map(MockCloud.Seen::body)
                .containsExactly("{}");
        assertThat(failure(() -> examiner.send(Fix.of(Act.DELETE_PORT, "n1"))).outcome())
                .isEqualTo(CloudException.Outcome.UNKNOWN);
        assertThat(mock.calls("DELETE /network/v2.0/ports/n1")).hasSize(1);
    }

    @Test
    void aVolumeIsServedWhileAnyMemberOfItsClusterIsUp() throws Exception {
        String member = "{'binary': 'cinder-volume', 'host': '%s', 'state': '%s', 'status': 'enabled', 'cluster': %s}";
        String services = CINDER + "/os-services?binary=cinder-volume";
        lists(
                services,
                "services",
                member.formatted("c@lvm", "down", "'one'"),
                member.formatted("d@lvm", "up", "'one'"));
        assertThat(examine(Subject.Type.VOLUME, "v1").volumeService())
                .isEqualTo(new VolumeService("cinder-volume", "c@lvm", true, false));

        lists(services, "services", member.formatted("c@lvm", "down", null), member.formatted("d@lvm", "up", null));
        assertThat(examine(Subject.Type.VOLUME, "v1").volumeService())
                .isEqualTo(new VolumeService("cinder-volume", "c@lvm", false, false));
    }
}
