package org.tiercel.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.Member;
import org.tiercel.core.Member.Role;
import org.tiercel.reconciler.Ensemble;

class ClusterTest {
    private static final Instant NOW = Instant.parse("2026-01-01T10:00:00Z");
    private static final Instant EARLIER = NOW.minusSeconds(600);
    private static final Map<String, String> KEYS = Map.of("stack-key", "1", "trust/master", "2");

    private static Presence member(String name, long epoch, String... waitingFor) {
        return member(name, epoch, EARLIER, KEYS, waitingFor);
    }

    private static Presence member(
            String name, long epoch, Instant startedAt, Map<String, String> keys, String... waitingFor) {
        var member = new Member(name, name, List.of(Role.values()), "1", startedAt, epoch, false, List.of(waitingFor));
        return new Presence(member, name + startedAt, Instant.EPOCH, keys);
    }

    private static List<String> waitingFor(Presence own, Presence... others) {
        return new Cluster(own, List.of(others)).waitingFor(NOW);
    }

    @Test
    void aStandbyIsReadyWhenItAndTheLeaderAre() {
        assertThat(waitingFor(member("a", 0), member("b", 5), member("c", 0, "Kafka")))
                .isEmpty();
        assertThat(waitingFor(member("a", 0, "Kafka"), member("b", 5, "the bus")))
                .containsExactly("Kafka", "the leader on b: the bus");
        assertThat(waitingFor(member("a", 0), member("b", 0))).containsExactly("the lease: no member holds it");
    }

    @Test
    void aDeadLeadersLastWordDoesNotCountBesideItsSuccessors() {
        var cluster = new Cluster(member("a", 0), List.of(member("b", 5), member("c", 6, "taking over")));

        assertThat(cluster.members()).extracting(Member::epoch).containsExactly(0L, 0L, 6L);
        assertThat(cluster.waitingFor(NOW)).containsExactly("the leader on c: taking over");
    }

    @Test
    void aRestartIsOneMemberButACopiedDataFolderIsTwo() {
        var restarted = new Cluster(member("a", 6, NOW.minusSeconds(2), KEYS), List.of(member("a", 5)));
        assertThat(restarted.members()).extracting(Member::epoch).containsExactly(6L);
        assertThat(restarted.waitingFor(NOW)).isEmpty();

        assertThat(waitingFor(member("a", 6), member("a", 0)))
                .singleElement()
                .asString()
                .contains("Delete the file node");
    }

    @Test
    void namesTheKeysThatDifferFromTheLeaders() {
        var own = member("a", 0, EARLIER, Map.of("stack-key", "other", "trust/master", "2", "webhook-secret", "3"));

        assertThat(waitingFor(own, member("b", 5)))
                .containsExactly(
                        "the keys: this member and the leader on b differ in stack-key, webhook-secret. Copy the right one to both, and restart");
    }

    @Test
    void aMemberOfAnOlderFormatMayNotJoin(@TempDir Path folder) throws Exception {
        try (var server = EmbeddedZooKeeper.start(folder);
                var zookeeper = new Ensemble(server.connectString(), "tiercel").connect()) {
            zookeeper.blockUntilConnected();
            assertThat(FormatRegister.objection(zookeeper, 1)).isEmpty();
            assertThat(FormatRegister.objection(zookeeper, 1)).isEmpty();
            assertThat(FormatRegister.objection(zookeeper, 2)).isEmpty();

            assertThat(FormatRegister.objection(zookeeper, 1).orElseThrow()).contains("format 2; this one reads 1");
        }
    }

    @Test
    void onlyTheFirstKeysOrThoseBroughtOnPurposeMayLead(@TempDir Path folder) throws Exception {
        var other = Map.of("stack-key", "other", "trust/master", "2");
        try (var server = EmbeddedZooKeeper.start(folder);
                var zookeeper = new Ensemble(server.connectString(), "tiercel").connect()) {
            zookeeper.blockUntilConnected();
            assertThat(KeyRegister.objection(zookeeper, KEYS, false)).isEmpty();
            assertThat(KeyRegister.objection(zookeeper, other, false).orElseThrow())
                    .contains("it lacks the cluster's stack-key.");
            assertThat(KeyRegister.objection(zookeeper, KEYS, false)).isEmpty();

            assertThat(KeyRegister.objection(zookeeper, other, true)).isEmpty();
            assertThat(KeyRegister.objection(zookeeper, KEYS, false)).isPresent();
        }
    }

    @Test
    void aRevocationMustReachEveryMemberAndAnEnrolmentNeedNot(@TempDir Path data) throws Exception {
        var trust = TrustFolder.open(data.resolve(TrustFolder.NAME));
        var keys = new SharedKeys(data);
        var before = keys.fingerprints();

        trust.enrol(List.of("compute-1"));
        assertThat(keys.fingerprints()).isEqualTo(before).containsOnlyKeys("trust/master", "trust/hosts");

        trust.revoke(List.of("compute-1"));
        assertThat(keys.fingerprints()).isNotEqualTo(before);
    }
}
