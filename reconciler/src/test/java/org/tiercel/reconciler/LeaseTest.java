package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.curator.framework.CuratorFramework;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Worker;

class LeaseTest {
    private final Ensemble ensemble =
            new Ensemble(World.SERVER.getConnectString(), UUID.randomUUID().toString());
    private final CuratorFramework zookeeper = ensemble.connect();
    private final Deque<Lease> leases = new ArrayDeque<>();

    @AfterEach
    void close() {
        leases.forEach(Lease::close);
        zookeeper.close();
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(5));
    }

    /** All share a session that lives on, so no expiry can be what moves the lease. */
    private Lease queue(String name, Worker.Job renewed) {
        var lease = new Lease(zookeeper);
        leases.add(lease);
        lease.stand(name, renewed);
        soon().ignoreExceptions()
                .until(() -> zookeeper.getChildren().forPath("/lease").size() == leases.size());
        return lease;
    }

    @Test
    void aFrozenHolderKnowsThatItHasLostBeforeAnotherLeadsAndThenQueuesAgain() throws Exception {
        var thaw = new CountDownLatch(1);
        var freezes = new AtomicBoolean();
        var first = queue("first", () -> {
            if (freezes.get()) {
                thaw.await();
            }
        });
        soon().until(() -> first.held().isPresent());
        String term = first.held().orElseThrow();
        var overlapped = new AtomicBoolean();
        var second = queue(
                "second", () -> overlapped.compareAndSet(false, first.held().isPresent()));

        freezes.set(true);
        soon().until(() -> second.held().isPresent());

        assertThat(zookeeper.checkExists().forPath(term)).isNull();
        thaw.countDown();
        soon().until(() -> zookeeper.getChildren().forPath("/lease").size() == 2);
        assertThat(first.held()).isEmpty();
        assertThat(overlapped).isFalse();
    }

    @Test
    void aHolderThatLivesKeepsItUntilItStandsAside() throws Exception {
        var first = queue("first", () -> {});
        var second = queue("second", () -> {});
        soon().until(() -> first.held().isPresent());
        String term = first.held().orElseThrow();

        second.strikeOff("another process");
        first.strikeOff("first");
        soon().during(Lease.TERM.plusMillis(500))
                .failFast(() -> second.held().isPresent())
                .until(() -> zookeeper.checkExists().forPath(term) != null);

        first.standAside();
        soon().until(() -> second.held().isPresent());
        assertThat(first.held()).isEmpty();
    }

    @Test
    void processesThatHaveExitedAreNotWaitedFor() throws Exception {
        var first = queue("first", () -> {});
        var second = queue("second", () -> {});
        var third = queue("third", () -> {});
        second.close();
        first.close();

        third.strikeOff("second");
        third.strikeOff("first");

        assertThat(zookeeper.getChildren().forPath("/lease")).hasSize(1);
        soon().until(() -> third.held().isPresent());
    }
}
