package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.openstack.MockCloud.json;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;

class SurveyTest extends ExaminerFixture {
    private static final String SERVERS = NOVA + "/servers/detail?all_tenants=1";
    private static final String PORTS = NEUTRON
            + "/ports?limit=1000&fields=id&fields=name&fields=project_id&fields=device_id&fields=device_owner&fields=revision_number&fields=created_at&fields=updated_at";
    private static final String VOLUMES = CINDER + "/volumes/detail?all_tenants=1";
    private static final String IMAGES = "GET /image/v2/images?status=in:queued,saving&limit=1000";
    private static final String USAGE = NOVA
            + "/os-simple-tenant-usage/00000000000000000000000000000000?start=2001-01-01T00:00:00&end=2001-01-02T00:00:00";

    @BeforeEach
    void fill() {
        lists(SERVERS, "servers", server("s1", "active"));
        lists(
                SERVERS + "&deleted=true&status=SOFT_DELETED",
                "servers",
                server("s2", "soft-delete"),
                server("s3", "deleted"));
        lists(COMPUTES, "services", COMPUTE_ROW);
        shows(USAGE, "tenant_usage", "{}");
        lists(NOVA + "/os-migrations?limit=1000", "migrations");
        lists(NOVA + "/os-hypervisors/detail", "hypervisors", HYPERVISOR);
        lists(
                PLACEMENT + "/resource_providers",
                "resource_providers",
                PROVIDER,
                "{'uuid': 'gpu', 'name': 'gpu', 'root_provider_uuid': 'rp-a'}",
                "{'uuid': 'nfs', 'name': 'nfs', 'root_provider_uuid': 'nfs'}");
        shows(PLACEMENT + "/resource_providers/rp-a/allocations", "allocations", "{'s1': {'resources': {'VCPU': 1}}}");
        shows(PLACEMENT + "/resource_providers/gpu/allocations", "allocations", "{'s1': {'resources': {'VGPU': 1}}}");
        mock.on(
                PORTS,
                json(
                        200,
                        "{'ports': [%s], 'ports_links': [{'rel': 'next', 'href': 'http://127.0.0.1:1/v2.0/ports?marker=n1'}]}"
                                .formatted(port("n1"))));
        lists(PORTS + "&marker=n1", "ports", port("n2"));
        lists(NEUTRON + "/floatingips?limit=1000", "floatingips");
        lists(VOLUMES, "volumes", VOLUME);
        attaches("");
        lists(CINDER + "/snapshots/detail?all_tenants=1&status=creating", "snapshots");
        lists(CINDER + "/snapshots/detail?all_tenants=1&status=deleting", "snapshots");
        lists(CINDER + "/os-services", "services", VOLUME_SERVICE);
        mock.on(IMAGES, json(200, "{'images': [], 'next': '/v2/images?marker=i0'}"));
        lists(
                IMAGES + "&marker=i0",
                "images",
                "{'id': 'i1', 'name': null, 'status': 'queued', 'instance_uuid': 's1', 'created_at': %s}"
                        .formatted(THEN));
    }

    private Inventory survey() throws InterruptedException {
        return examiner.survey(stage -> {});
    }

    @Test
    void listsEveryPageOfEveryService() throws Exception {
        lists(ATTACHMENTS + "&marker=at1", "attachments", attachment("at2"));
        lists(ATTACHMENTS + "&marker=at2", "attachments");

        Inventory found = survey();

        assertThat(found.gaps()).isEmpty();
        assertThat(found.servers()).map(Server::id).containsExactly("s1", "s2");
        assertThat(found.volumesOfServers()).containsEntry("s1", List.of("v1"));
        assertThat(found.ports()).map(Port::id).containsExactly("n1", "n2");
        assertThat(found.attachments()).map(Attachment::id).containsExactly("at1", "at2");
        assertThat(found.images()).map(Image::serverId).containsExactly("s1");
        assertThat(found.providers()).map(Provider::host).containsExactly("a", "a", null);
        assertThat(found.allocations()).map(Allocation::providerId).containsExactly("rp-a", "gpu");
    }

    @Test
    void makesNoMoreCallsForMoreServers() throws Exception {
        survey();
        mock.seen.clear();
        survey();
        int forOne = mock.seen.size();
        lists(
                SERVERS,
                "servers",
                IntStream.range(0, 500).mapToObj(i -> server("x" + i, "active")).toArray(String[]::new));
        mock.seen.clear();

        assertThat(survey().servers()).hasSize(501);
        assertThat(mock.seen).hasSize(forOne);
    }

    @Test
    void keepsNothingOfAListingThatFailedHalfway() throws Exception {
        mock.on(PORTS + "&marker=n1", json(500, "{}"));

        Inventory found = survey();

        assertThat(found.ports()).isEmpty();
        assertThat(found.gaps()).map(Gap::what).containsExactly("ports");
        assertThat(found.servers()).isNotEmpty();
    }

    @Test
    void knowsNoAllocationsWithoutTheirProviders() throws Exception {
        mock.on(PLACEMENT + "/resource_providers", json(403, "{}"));

        assertThat(survey().gaps()).map(Gap::what).containsExactly(Gap.PROVIDERS, Gap.ALLOCATIONS);
    }

    @Test
    void givesUpOnPagesThatNeverEnd() throws Exception {
        lists(ATTACHMENTS + "&marker=at1", "attachments", attachment("at1"));

        assertThat(survey().gaps()).map(Gap::what).containsExactly(Gap.ATTACHMENTS);
    }

    @Test
    void noticesADownCellByItsServersOrByItsComputes() throws Exception {
        lists(COMPUTES, "services", "{'host': 'z', 'status': 'UNKNOWN'}");
        assertThat(survey().gaps()).map(Gap::what).containsExactly(Gap.CELL);

        lists(COMPUTES, "services");
        lists(SERVERS, "servers", "{'id': 's9', 'status': 'UNKNOWN'}");
        assertThat(survey().gaps()).map(Gap::what).containsExactly(Gap.CELL);
    }

    @Test
    void asksEachServiceWhetherAnotherRoleSeesEveryProject() throws Exception {
        logIn("operator", true);
        lists(NOVA + "/servers?all_tenants=1&limit=1", "servers");
        lists(CINDER + "/os-services?binary=cinder-scheduler", "services");
        lists("GET /image/v2/tasks?limit=1", "tasks");
        mock.on(NEUTRON + "/quotas", json(403, "{}"));

        assertThat(survey().gaps())
                .allMatch(gap -> gap.why().contains("only its own project"))
                .map(Gap::what)
                .containsExactly("floating IPs", "ports");
    }

    @Test
    void missesNoServiceThatTheCloudLacks() throws Exception {
        logIn("admin", false);

        Inventory found = survey();

        assertThat(found.gaps()).isEmpty();
        assertThat(found.providers()).isEmpty();
        assertThat(found.volumesOfServers()).isEmpty();
    }

    @Test
    void noticesADownCellThatNeitherListShows() throws Exception {
        mock.on(USAGE, json(500, "{'computeFault': {'message': 'oslo_db.exception.DBConnectionError'}}"));

        assertThat(survey().gaps()).singleElement().satisfies(gap -> {
            assertThat(gap.what()).isEqualTo(Gap.CELL);
            assertThat(gap.why()).contains("may be down", "its database");
        });
    }

    @Test
    void takesARefusalForNoSignOfADownCell() throws Exception {
        mock.on(USAGE, json(403, "{}"));

        assertThat(survey().gaps()).isEmpty();
    }

    private static String[] thinnedPage(String row) {
        return IntStream.range(0, 999).mapToObj(i -> row.replace("#", "x" + i)).toArray(String[]::new);
    }

    @Test
    void readsPastAPageFromWhichNovaDroppedARow() throws Exception {
        String move =
                "{'uuid': '#', 'instance_uuid': 's1', 'migration_type': 'resize', 'status': 'migrating', 'source_compute': 'a', 'dest_compute': 'b'}";
        lists(NOVA + "/os-migrations?limit=1000", "migrations", thinnedPage(move));
        lists(NOVA + "/os-migrations?limit=1000&marker=x998", "migrations", move.replace("#", "oldest"));
        lists(NOVA + "/os-hypervisors/detail", "hypervisors", thinnedPage("{'id': '#', 'service': {'host': '#'}}"));
        lists(NOVA + "/os-hypervisors/detail?marker=x998", "hypervisors", HYPERVISOR);

        Inventory found = survey();

        assertThat(found.gaps()).isEmpty();
        assertThat(found.migrations()).map(Migration::id).hasSize(1000).endsWith("oldest");
        assertThat(found.allocations()).map(Allocation::providerId).containsExactly("rp-a", "gpu");
    }

    @Test
    void keepsOnlyTheMigrationsThatStillMatter() throws Exception {
        String move =
                "{'uuid': '%s', 'instance_uuid': 's1', 'migration_type': '%s', 'status': '%s', 'source_compute': 'a', 'dest_compute': 'b'}";
        lists(
                NOVA + "/os-migrations?limit=1000",
                "migrations",
                move.formatted("over", "resize", "confirmed"),
                move.formatted("holding", "resize", "error"),
                move.formatted("moving", "live-migration", "running"),
                move.formatted("fled", "evacuation", "done"));
        shows(PLACEMENT + "/resource_providers/gpu/allocations", "allocations", "{'holding': {'resources': {}}}");

        assertThat(survey().migrations()).map(Migration::id).containsExactly("holding", "moving", "fled");
    }

    @Test
    void serversShareWhatTheyRepeat() throws Exception {
        lists(SERVERS, "servers", server("x", "active"), server("y", "active"));

        var servers = survey().servers();

        assertThat(servers.get(0).projectId()).isSameAs(servers.get(1).projectId());
    }
}
