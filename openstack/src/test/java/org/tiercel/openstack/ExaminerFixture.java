package org.tiercel.openstack;

import static org.tiercel.openstack.MockCloud.endpoint;
import static org.tiercel.openstack.MockCloud.json;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.tiercel.core.audit.Examiner;

/** A mock cloud with all five services, whose rows have the shapes of real ones. It has one server, s1. */
abstract class ExaminerFixture extends CloudFixture {
    static final String NOVA = "GET " + MockCloud.NOVA;
    static final String NEUTRON = "GET /network/v2.0";
    static final String CINDER = "GET /volume/v3";
    static final String PLACEMENT = "GET /placement";
    static final String ATTACHMENTS = CINDER + "/attachments/detail?all_tenants=1";
    static final String THEN = "'2026-12-25T10:00:00Z'";
    static final String COMPUTE_ROW = "{'host': 'a', 'state': 'up', 'status': 'enabled', 'forced_down': false}";
    static final String HYPERVISOR = "{'id': 'rp-a', 'service': {'host': 'a'}}";
    static final String PROVIDER = "{'uuid': 'rp-a', 'name': 'node-17', 'root_provider_uuid': 'rp-a', 'generation': 4}";
    static final String VOLUME = """
            {'id': 'v1', 'name': null, 'status': 'in-use', 'size': 1, 'os-vol-tenant-attr:tenant_id': 'p2',
             'os-vol-host-attr:host': 'c@lvm#pool', 'created_at': '2026-12-25T10:00:00.000000', 'updated_at': null,
             'attachments': [{'attachment_id': 'at1', 'server_id': 's1', 'host_name': 'a'}]}""";
    static final String VOLUME_SERVICE =
            "{'binary': 'cinder-volume', 'host': 'c@lvm', 'state': 'down', 'status': 'enabled'}";

    Examiner examiner;

    @BeforeEach
    void logInAsAdmin() {
        logIn("admin", true);
        examiner = cloud.examiner();
        lists(NEUTRON + "/extensions", "extensions", "{'alias': 'router'}");
    }

    void logIn(String role, boolean everything) {
        var paths = new TreeMap<>(Map.of("compute", MockCloud.NOVA));
        if (everything) {
            paths.putAll(Map.of(
                    "placement", "/placement", "network", "/network", "volumev3", "/volume/v3", "image", "/image"));
        }
        String catalog = paths.entrySet().stream()
                .map(one -> "{'type': '%s', 'endpoints': [%s]}"
                        .formatted(one.getKey(), endpoint("public", "One", mock.url() + one.getValue())))
                .collect(Collectors.joining(","));
        mock.on(MockCloud.LOGIN, json(201, """
                {'token': {'issued_at': '2001-01-01T00:00:00Z', 'expires_at': '2001-01-01T01:00:00Z',
                 'project': {'id': 'p1'}, 'roles': [{'name': '%s'}], 'catalog': [%s]}}""".formatted(role, catalog), "X-Subject-Token", "secret-token"));
    }

    void lists(String line, String key, String... rows) {
        mock.on(line, json(200, "{'%s': [%s]}".formatted(key, String.join(",", rows))));
    }

    void shows(String line, String key, String row) {
        mock.on(line, json(200, "{'%s': %s}".formatted(key, row)));
    }

    void attaches(String filter) {
        lists(ATTACHMENTS + filter, "attachments", attachment("at1"));
        lists(ATTACHMENTS + filter + "&marker=at1", "attachments");
    }

    static String server(String id, String vmState) {
        return """
                {'id': '%s', 'name': 'web', 'tenant_id': 'p2', 'status': 'ACTIVE', 'OS-EXT-STS:vm_state': '%s',
                 'OS-EXT-STS:task_state': null, 'OS-EXT-STS:power_state': 1, 'OS-EXT-SRV-ATTR:host': 'a', 'locked': false,
                 'OS-EXT-SRV-ATTR:user_data': 'hush', 'os-extended-volumes:volumes_attached': [{'id': 'v1'}],
                 'created': %s}""".formatted(id, vmState, THEN);
    }

    static String port(String id) {
        return "{'id': '%s', 'project_id': 'p2', 'device_id': 's1', 'device_owner': 'compute:nova', 'created_at': %s}"
                .formatted(id, THEN);
    }

    static String attachment(String id) {
        return """
                {'id': '%s', 'volume_id': 'v1', 'instance': 's1', 'status': 'attached', 'attached_at': '',
                 'connection_info': {'auth_password': 'hush'}}""".formatted(id);
    }
}
