package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.tiercel.ingest.FakeCloud.server;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.cloud.Cloud.Coverage;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Server;

class BusyServersTest {
    private final FakeCloud cloud = new FakeCloud();
    private final BusyServers busy = new BusyServers(cloud);
    private final Instant start = Instant.now();

    @BeforeEach
    void beLarge() {
        cloud.idle = 60_000;
        cloud.add("stuck", "active", "powering-off");
    }

    private Instant minute(int number) {
        return start.plus(Duration.ofMinutes(number));
    }

    private BusyServers.Listing listAt(int minute) throws CloudException {
        return busy.list(minute(minute)).orElseThrow();
    }

    private String changesSince(int minute) {
        return "changes since " + minute(minute);
    }

    @Test
    void aSmallCloudIsAlwaysListedWhole() throws Exception {
        cloud.idle = 10;
        listAt(0);
        listAt(0);

        assertThat(cloud.calls).containsExactly("servers", "servers");
    }

    @Test
    void aLargeCloudIsAskedForChangesAndSeldomListedWhole() throws Exception {
        cloud.add("done", "building", "spawning");
        cloud.add("gone", "building", "deleting");
        assertThat(listAt(0).busy()).map(Server::id).containsExactly("stuck", "done", "gone");

        cloud.changed.addAll(List.of(
                server("done", "ACTIVE", "active", null),
                server("gone", "DELETED", "building", "deleting"),
                server("new", "BUILD", "building", "spawning")));
        assertThat(listAt(5).busy()).map(Server::id).containsExactly("stuck", "new");
        listAt(10);
        listAt(361);

        assertThat(cloud.calls).containsExactly("servers", changesSince(0), changesSince(5), "servers");
    }

    @Test
    void aWholeListingThatFailedOnItsLastPageIsNoStartForChangesAndIsNotRepeatedAtOnce() throws Exception {
        cloud.fails = "the last page"::equals;
        assertThatThrownBy(() -> listAt(0)).isInstanceOf(CloudException.class);
        cloud.fails = call -> false;

        assertThat(busy.list(Instant.now())).isEmpty();
        assertThat(listAt(5).busy()).hasSize(1);
        assertThat(cloud.calls).containsExactly("servers", "servers");
    }

    @Test
    void changesThatFailedOrMayLackACellAreAskedForAgain() throws Exception {
        listAt(0);
        cloud.fails = changesSince(0)::equals;
        assertThatThrownBy(() -> listAt(5)).isInstanceOf(CloudException.class);
        cloud.fails = call -> false;
        cloud.coverage = Coverage.SOME_CELLS;
        assertThat(listAt(10).problem()).contains("one may be down");
        cloud.coverage = Coverage.EVERY_CELL;

        assertThat(listAt(15).problem()).isNull();
        assertThat(cloud.calls).containsExactly("servers", changesSince(0), changesSince(0), changesSince(0));
    }

    @Test
    void changesThatKeepFailingGiveWayToAWholeListing() throws Exception {
        listAt(0);
        cloud.fails = changesSince(0)::equals;
        for (int attempt = 0; attempt < 5; attempt++) {
            assertThatThrownBy(() -> listAt(5)).isInstanceOf(CloudException.class);
        }

        assertThat(listAt(5).busy()).hasSize(1);
        assertThat(cloud.calls).endsWith("servers");
    }

    @Test
    void aCellThatTheWholeListingLackedIsListedOnceItIsBack() throws Exception {
        cloud.coverage = Coverage.SOME_CELLS;
        assertThat(listAt(0).problem()).contains("one may be down");
        listAt(5);
        cloud.coverage = Coverage.EVERY_CELL;
        cloud.add("hidden", "building", "spawning");

        assertThat(listAt(10).busy()).map(Server::id).contains("hidden");
        assertThat(cloud.calls).containsExactly("servers", changesSince(0), changesSince(0), "servers");
    }

    @Test
    void aCloudThatCannotVouchForChangesIsListedWholeAfterARest() throws Exception {
        cloud.coverage = Coverage.NONE;
        listAt(0);

        assertThat(busy.list(Instant.now())).isEmpty();
        assertThat(listAt(5).problem()).isNull();
        assertThat(cloud.calls).containsExactly("servers", changesSince(0), "servers");
    }

    @Test
    void aWholeListingThatLacksACellDropsNoneOfItsServers() throws Exception {
        listAt(0);
        cloud.servers.clear();
        cloud.coverage = Coverage.SOME_CELLS;
        assertThat(listAt(361).busy()).map(Server::id).containsExactly("stuck");

        cloud.coverage = Coverage.EVERY_CELL;
        assertThat(listAt(370).busy()).isEmpty();
    }
}
