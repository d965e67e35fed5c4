package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.openstack.MockCloud.json;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.cloud.Cloud.Coverage;
import org.tiercel.core.cloud.CloudException;

class ChangesTest extends ExaminerFixture {
    private static final String SERVERS = NOVA + "/servers/detail?all_tenants=1";
    private static final String CHANGES = SERVERS + "&changes-since=2026-12-25T09%3A50%3A00Z";
    private static final String CELLS = NOVA + ServerListing.EVERY_CELL;
    private static final MockCloud.Answer ALL_ANSWER = json(200, "{'tenant_usage': {}}");
    private static final MockCloud.Answer ONE_IS_DOWN = json(500, "{'computeFault': {'message': 'DBConnectionError'}}");

    private final List<String> listed = new ArrayList<>();

    @BeforeEach
    void fill() {
        mock.on(CELLS, ALL_ANSWER);
        lists(CHANGES, "servers", server("s1", "deleted"));
        lists(SERVERS + "&vm_state=building", "servers", server("s2", "building"));
    }

    private Coverage list() throws CloudException {
        return cloud.listChangedServers(Instant.parse("2026-12-25T10:00:00.5Z"), server -> listed.add(server.id()));
    }

    @Test
    void asksFromALittleEarlierAndForEveryBuild() throws Exception {
        assertThat(list()).isEqualTo(Coverage.EVERY_CELL);
        assertThat(listed).containsExactly("s1", "s2");
    }

    @Test
    void asksByNovasClock() {
        // Its answers are dated by this machine's clock.
        pass(Duration.ofHours(3));
        failure(this::list);

        String asked = mock.seen.get(mock.seen.size() - 1).line();
        assertThat(asked).containsPattern("changes-since=2026-12-25T06%3A(49|50)");
    }

    @Test
    void aCellThatIsDownBeforeOrAfterIsNoticed() throws Exception {
        mock.on(CELLS, ONE_IS_DOWN, ALL_ANSWER);
        assertThat(list()).isEqualTo(Coverage.SOME_CELLS);

        mock.on(CELLS, ALL_ANSWER, ONE_IS_DOWN);
        assertThat(list()).isEqualTo(Coverage.SOME_CELLS);
    }

    @Test
    void whereTheCellsMayNotBeAskedNothingIsListed() throws Exception {
        mock.on(CELLS, json(403, "{'forbidden': {'message': 'Policy'}}"));

        assertThat(list()).isEqualTo(Coverage.NONE);
        assertThat(listed).isEmpty();
    }
}
