package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.openstack.MockCloud.NOVA;
import static org.tiercel.openstack.MockCloud.json;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.ServiceRecord;

class HostReadsTest extends CloudFixture {
    private static final String ON_VOLUME = """
            {'id': 's1', 'name': 'web', 'tenant_id': 'p9', 'status': 'ACTIVE', 'created': '2026-01-01T10:00:00Z',
             'OS-EXT-STS:vm_state': 'active', 'OS-EXT-STS:task_state': null, 'OS-EXT-STS:power_state': 1,
             'OS-EXT-SRV-ATTR:host': 'c1', 'locked': false, 'OS-SRV-USG:launched_at': '2026-01-01T10:00:02.000000',
             'image': '', 'flavor': {'ephemeral': 0}, 'metadata': {'tiercel:priority': '5', 'secret': 'x'}}""";

    private Resident read(String row) throws CloudException {
        mock.on(SERVER, json(200, "{'server': " + row + "}"));
        return cloud.resident("s1").orElseThrow();
    }

    @Test
    void tellsALocalDiskFromAVolume() throws Exception {
        assertThat(read(ON_VOLUME))
                .extracting(Resident::launched, Resident::hasLocalDisk, Resident::hints)
                .containsExactly(true, false, Map.of("tiercel:priority", "5"));
        assertThat(read(ON_VOLUME.replace("'image': ''", "'image': {'id': 'i'}"))
                        .hasLocalDisk())
                .isTrue();
        assertThat(read(ON_VOLUME.replace("'ephemeral': 0", "'ephemeral': 1")).hasLocalDisk())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"image", "ephemeral", "metadata"})
    void aMissingFieldIsNoProofThatNoDiskIsLost(String field) {
        assertThat(failure(() -> read(ON_VOLUME.replace("'" + field + "'", "'other'"))))
                .hasMessageContaining(field);
    }

    @Test
    void listsOnlyTheHostsOwnServersOverAllPages() throws Exception {
        String list = "GET " + NOVA + "/servers/detail?all_tenants=1&host=c1";
        mock.on(
                list,
                json(
                        200,
                        "{'servers': [" + ON_VOLUME.replace("'c1'", "'c2'")
                                + "], 'servers_links': [{'rel': 'next', 'href': 'http://x/servers?marker=m'}]}"));
        mock.on(list + "&marker=m", json(200, "{'servers': [" + ON_VOLUME + "]}"));
        assertThat(cloud.residents("c1"))
                .extracting(resident -> resident.server().host())
                .containsExactly("c1");
    }

    @Test
    void readsMigrations() throws Exception {
        var answer = json(200, """
                {'migrations': [{'uuid': 'm1', 'instance_uuid': 's1', 'migration_type': 'evacuation',
                 'status': 'accepted', 'source_compute': 'c1', 'dest_compute': null}]}""");
        mock.on("GET " + NOVA + "/os-migrations?host=c1", answer);
        mock.on("GET " + NOVA + "/os-migrations?instance_uuid=s1", answer);
        assertThat(cloud.migrationsOfHost("c1"))
                .containsExactly(new Migration("m1", "s1", "evacuation", "accepted", "c1", null, null))
                .isEqualTo(cloud.migrationsOfServer("s1"));
    }

    @Test
    void readsAComputesIdAndReason() throws Exception {
        mock.on(COMPUTES + "&host=c1", json(200, """
                {'services': [{'id': 'u1', 'host': 'c1', 'state': 'down', 'status': 'disabled', 'forced_down': true,
                 'disabled_reason': 'tiercel: its host was fenced'}]}"""));
        assertThat(cloud.service("c1").orElseThrow())
                .extracting(ServiceRecord::id, ServiceRecord::isMarkedFenced)
                .containsExactly("u1", true);
    }

    @ParameterizedTest
    @CsvSource({"c1, c1, true", "c1.example, c1, true", "c1, c1.example, true", "c10, c1, false"})
    void findsTheHostAmongTheShunnedProviders(String provider, String host, boolean shunned) throws Exception {
        mock.on(
                "GET /placement/resource_providers?required=COMPUTE_STATUS_DISABLED",
                json(200, "{'resource_providers': [{'name': '" + provider + "'}]}"));
        assertThat(cloud.isShunned(host)).isEqualTo(shunned);
    }
}
