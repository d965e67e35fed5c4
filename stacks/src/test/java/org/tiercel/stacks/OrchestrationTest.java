package org.tiercel.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.StackView.State;

class OrchestrationTest extends OnAFakeCloud {
    private static final String THREE_APART = "heat_template_version: 2018-08-31\nresources:\n"
            + "  a: &s {type: OS::Nova::Server, properties: {image: tiny, flavor: small}, metadata: {tiercel: {placement: {apart: all}}}}\n  b: *s\n  c: *s";

    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    @Test
    void buildsInOrderShowsNoPasswordAndRemovesOnlyItsOwn() throws Exception {
        cloud.things.put("/volumes/theirs", FakeCloud.node("{'id': 'theirs', 'name': 'shop-disk'}"));
        var before = census();

        StackView shop = up("shop", source(SHOP));

        assertThat(shop.state()).isEqualTo(State.READY);
        assertThat(shop.outputs()).containsEntry("login", "shop-db:***");
        assertThat(cloud.changes)
                .containsSubsequence(
                        "POST /v2.0/networks",
                        "POST /v2.0/subnets",
                        "POST /v2.0/ports",
                        "POST /servers",
                        "POST /servers/os-volume_attachments");
        assertThat(cloud.all("/servers"))
                .map(server -> server.get("host"))
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertThat(new String(Base64.getDecoder().decode(topic.get(0).sealed()), UTF_8))
                .doesNotContain("hunter2");
        assertThat(new Vault("another key, also of 32 bytes...".getBytes(UTF_8))
                        .unseal(Revision.class, topic.get(0).sealed()))
                .isEmpty();

        stacks.down("shop");
        settle();
        assertThat(census()).isEqualTo(before);
        assertThat(stacks.stacks()).isEmpty();
        assertThat(findings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"up", "up, then down at once", "down"})
    void aKillBeforeOrAfterAnyCallDoublesAndLeaksNothing(String doing) throws Exception {
        var empty = census();
        up("shop", source(SHOP));
        var whole = census();
        int kills = 0;
        for (boolean killed = true; killed; kills++) {
            startAfresh();
            stacks.up("shop", source(SHOP), Set.of());
            if (doing.equals("down")) {
                settle();
                stacks.down("shop");
            }
            var left = new AtomicInteger(kills);
            cloud.hook = moment -> {
                if (left.getAndDecrement() == 0) {
                    throw new Killed();
                }
            };
            killed = catchThrowable(this::settle) instanceof Killed;
            cloud.hook = moment -> {};
            if (doing.endsWith("at once")) {
                stacks.down("shop");
            }
            restart();
            settle();

            assertThat(census()).as("killed at moment " + kills).isEqualTo(doing.equals("up") ? whole : empty);
            assertThat(stacks.stacks())
                    .map(StackView::state)
                    .isEqualTo(doing.equals("up") ? List.of(State.READY) : List.of());
        }
        assertThat(kills).isGreaterThan(14);
    }

    @Test
    void aZooKeeperThatIsAwayWhenAnAnswerComesCostsNothing() throws Exception {
        stacks.up("shop", source(SHOP), Set.of());
        cloud.hook = moment -> {
            if (moment.equals("after") && cloud.changes.size() == 1) {
                assertThatCode(server::stop).doesNotThrowAnyException();
            }
        };
        assertThatThrownBy(this::settle).isInstanceOf(KeeperException.class);
        assertThat(cloud.changes).hasSize(1);

        server.restart();
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> {
            settle();
            return stacks.stack("shop").orElseThrow().state() == State.READY;
        });
        assertThat(cloud.changes)
                .filteredOn(change -> change.startsWith("POST"))
                .hasSize(7);
    }

    @Test
    void withoutTheLeaseItChangesNothing() throws Exception {
        stacks.up("shop", source(SHOP), Set.of());
        epoch = 0;
        settle();

        assertThat(cloud.changes).isEmpty();
    }

    @Test
    void aRevisionChangesOnlyWhatDiffersAndLosesDataOnlyWithConsent() throws Exception {
        up("shop", source(SHOP));
        cloud.changes.clear();
        restart();
        up("shop", source(SHOP));
        assertThat(cloud.changes).isEmpty();

        up("shop", source(SHOP, "size", "2"));
        assertThat(cloud.changes).containsExactly("PUT /volumes", "POST /volumes/action");
        assertThatThrownBy(() -> up("shop", source(SHOP, "size", "1"))).hasMessageContaining("without consent: disk");

        cloud.changes.clear();
        var reimaged = source(SHOP.replace("default: 1", "default: 2"), "image", "other");
        assertThat(stacks.plan("shop", reimaged).changes())
                .filteredOn(change -> change.action() != StackPlan.Action.KEEP)
                .map(change -> change.resource() + " " + change.why() + " " + change.losesData())
                .containsExactly("db image changes true", "link db is made anew false");
        assertThatThrownBy(() -> up("shop", reimaged, "web")).hasMessageContaining("without consent: db");
        assertThat(up("shop", reimaged, "db").state()).isEqualTo(State.READY);
        assertThat(cloud.changes)
                .containsExactly(
                        "DELETE /servers/os-volume_attachments",
                        "DELETE /servers",
                        "POST /servers",
                        "POST /servers/os-volume_attachments");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoStacksNeverCountTheSameRoomAndNeitherIsCountedTwice(boolean firstIsBuilding) throws Exception {
        stacks.up("one", source(THREE_APART), Set.of());
        if (firstIsBuilding) {
            cloud.newServers = "BUILD";
            settle();
        }
        stacks.up("two", source(THREE_APART), Set.of());

        assertThatThrownBy(() -> stacks.plan("three", source(THREE_APART)))
                .hasMessageStartingWith("No placement exists");
        settle();
        assertThat(stacks.plan("two", source(THREE_APART.replace("tiny", "other")))
                        .changes())
                .allMatch(change -> change.place() != null);
    }

    @Test
    void aServerThatFailsIsAFindingAndTheNextUpReplacesItUnasked() throws Exception {
        cloud.newServers = "ERROR";
        assertThat(up("shop", source(SHOP)).note()).contains("it is ERROR");
        assertThat(open()).map(Finding::reason).containsExactly(Finding.Reason.RESOURCE_FAILED);

        cloud.newServers = "ACTIVE";
        assertThat(up("shop", source(SHOP)).state()).isEqualTo(State.READY);
        assertThat(cloud.all("/servers")).hasSize(2);
        assertThat(open()).isEmpty();
    }

    @Test
    void whatIsGoneIsReportedAndIsMadeAgainOnlyWhenAsked() throws Exception {
        up("shop", source(SHOP));
        cloud.server("shop-db").put("status", "SHUTOFF");
        settle();
        assertThat(findings).isEmpty();
        assertThatThrownBy(() -> stacks.restore("shop", 1)).hasMessageContaining("nothing of the stack is gone");

        cloud.things.remove("/servers/" + cloud.server("shop-web").get("id").asText());
        cloud.changes.clear();
        settle();
        restart();
        settle();
        assertThat(findings.values())
                .singleElement()
                .matches(Finding::isOpen)
                .extracting(Finding::cause)
                .isEqualTo("web: it is gone");
        assertThat(cloud.changes).isEmpty();

        stacks.restore("shop", 1);
        assertThatThrownBy(() -> stacks.restore("shop", 1)).hasMessageContaining("revised since");
        settle();
        assertThat(cloud.changes).containsExactly("POST /servers");
        assertThat(open()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Delete", "Retain"})
    void aRestoreNeverCostsAServerThatStands(String policy) throws Exception {
        up("shop", source(SHOP.replace("  db:\n", "  db:\n    deletion_policy: " + policy + "\n")));
        cloud.things.keySet().removeIf(path -> path.contains("/ports/"));

        assertThatThrownBy(() -> stacks.restore("shop", 1)).hasMessageContaining("would replace db");
    }

    @Test
    void aMoveIsDriftOnlyIfItBreaksAConstraint() throws Exception {
        up("shop", source(SHOP));
        String taken = cloud.server("shop-db").get("host").asText();
        var free = new ArrayList<>(FakeCloud.HOSTS);
        free.removeAll(List.of(taken, cloud.server("shop-web").get("host").asText()));

        cloud.server("shop-web").put("OS-EXT-SRV-ATTR:hypervisor_hostname", free.get(0));
        settle();
        assertThat(findings).isEmpty();
        cloud.server("shop-web").put("OS-EXT-SRV-ATTR:hypervisor_hostname", taken);
        settle();
        assertThat(open()).singleElement().extracting(Finding::cause).asString().contains("against the constraint all");
    }

    @Test
    void downLeavesWhatIsRetainedAndStopsAtWhatAStrangerUses() throws Exception {
        up("shop", source(SHOP.replace("disk: {type", "disk: {deletion_policy: Retain, type")));
        cloud.things.put(
                "/v2.0/ports/theirs",
                FakeCloud.node("{}")
                        .set("network_id", cloud.all("/v2.0/networks").get(0).get("id")));

        stacks.down("shop");
        settle();
        assertThat(stacks.stack("shop").orElseThrow().note()).isEqualTo("net: it cannot be deleted: it is in use");

        cloud.things.remove("/v2.0/ports/theirs");
        stacks.down("shop");
        settle();
        assertThat(stacks.stacks()).isEmpty();
        assertThat(cloud.all("/volumes")).hasSize(1);
    }

    @Test
    void aVolumeThatCannotGrowIsAFindingAndIsNotReplacedForAskingLess() throws Exception {
        up("shop", source(SHOP));

        assertThat(up("shop", source(SHOP, "size", "1000")).note()).startsWith("disk: it has not grown from 1 GB");
        assertThat(up("shop", source(SHOP, "size", "2")).state()).isEqualTo(State.READY);
        assertThat(cloud.changes).doesNotContain("DELETE /volumes");
    }

    @Test
    void retainHoldsFromTheMomentThatItIsAcceptedAndCostsNoCall() throws Exception {
        up("shop", source(SHOP));
        cloud.changes.clear();
        up("shop", source(SHOP.replace("net: {type", "net: {deletion_policy: Retain, depends_on: disk, type")));
        assertThat(cloud.changes).isEmpty();

        stacks.up("shop", source(SHOP.replace("disk: {type", "disk: {deletion_policy: Retain, type")), Set.of());
        stacks.down("shop");
        stacks.down("shop");
        settle();

        assertThat(stacks.stacks()).isEmpty();
        assertThat(cloud.all("/volumes")).hasSize(1);
        assertThat(cloud.all("/v2.0/networks")).isEmpty();
    }

    @Test
    void aServerThatRanUnseenIsNotReplacedWithoutConsent() throws Exception {
        cloud.newServers = "ERROR";
        up("shop", source(SHOP));
        cloud.server("shop-db").put("OS-SRV-USG:launched_at", "yesterday");

        assertThatThrownBy(() -> up("shop", source(SHOP))).hasMessageEndingWith("without consent: db");
    }

    @Test
    void aDeleteThatCannotBeginIsAFindingInTheEnd() throws Exception {
        up("shop", source(SHOP));
        cloud.all("/volumes").get(0).put("status", "detaching");
        stacks.down("shop");
        settle();
        assertThat(findings).isEmpty();

        now = now.plus(Builder.PATIENCE);
        settle();
        assertThat(open()).singleElement().extracting(Finding::cause).asString().contains("still deleting");
    }

    @Test
    void aNewSubnetTakesItsPortsWithIt() throws Exception {
        up("shop", source(SHOP));

        assertThat(stacks.plan("shop", source(SHOP.replace("10.0.0.0", "10.1.0.0")))
                        .changes())
                .filteredOn(change -> change.action() == StackPlan.Action.REPLACE)
                .map(StackPlan.Change::resource)
                .containsExactly("subnet", "port", "db", "link");
    }

    @Test
    void aRevisionWhoseAnswerWasLostIsTheBaseOfTheNext() throws Exception {
        kafkaLosesAnswers = true;
        assertThatThrownBy(() -> stacks.up("shop", source(SHOP), Set.of())).hasMessageContaining("may be in the log");
        kafkaLosesAnswers = false;

        assertThat(up("shop", source(SHOP)).revision()).isEqualTo(2);
    }

    @Test
    void aServerThatNovaOnlySetsAsideIsDeletedForGood() throws Exception {
        var before = census();
        up("shop", source(SHOP));
        cloud.deletesSoftly = true;
        cloud.changes.clear();

        stacks.down("shop");
        settle();
        assertThat(census()).isEqualTo(before);
        assertThat(cloud.changes)
                .filteredOn(change -> change.matches("\\w+ /servers(/action)?"))
                .hasSize(4);
    }

    @Test
    void aServerThatSomeoneElseDeletesSoftlyIsDrift() throws Exception {
        up("shop", source(SHOP));
        cloud.server("shop-web").put("status", "SOFT_DELETED");
        settle();

        assertThat(open()).map(Finding::cause).containsExactly("web: it is SOFT_DELETED");
    }

    @ParameterizedTest
    @CsvSource({"Retain, 0", "Delete, 2"})
    void aRetainedInstanceKeepsOnlyARetainedVolume(String policy, int deletes) throws Exception {
        up("shop", source("""
                Resources:
                  Web:
                    Type: AWS::EC2::Instance
                    DeletionPolicy: Retain
                    Properties: {ImageId: tiny, InstanceType: small, Volumes: [{VolumeId: !Ref Disk, Device: /dev/vdb}]}
                  Disk: {Type: AWS::EC2::Volume, DeletionPolicy: %s, Properties: {Size: 1}}
                """.formatted(policy)));
        cloud.changes.clear();
        stacks.down("shop");
        settle();

        assertThat(stacks.stacks()).isEmpty();
        assertThat(cloud.changes).hasSize(deletes);
    }
}
