package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.repair.RepairKind.FAIL_VOLUME;
import static org.tiercel.core.repair.RepairKind.FINISH_VOLUME_DELETE;
import static org.tiercel.core.repair.RepairKind.FINISH_VOLUME_EXTEND;
import static org.tiercel.core.repair.RepairKind.RELEASE_ATTACHMENT;
import static org.tiercel.reconciler.FakeStock.PROJECT;
import static org.tiercel.reconciler.FakeStock.SERVER;
import static org.tiercel.reconciler.FakeStock.VOLUME;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.bus.Wire;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.rules.VolumeTable;

class MendVolumesTest {
    private final Site site = new Site();
    private final FakeStock stock = site.stock;
    private final Map<String, String> details = new HashMap<>(
            Map.of("asked_at", site.now.toString(), "asked_by", PROJECT, "new_size", "3", "server_id", SERVER));
    private Reason reason = Reason.NEVER_RECEIVED;

    private void lose(Operation operation, String status) {
        stock.status = status;
        var type = operation == Operation.SNAPSHOT_VOLUME ? Subject.Type.VOLUME_SNAPSHOT : Subject.Type.VOLUME;
        String owner = operation == Operation.ATTACH_VOLUME || operation == Operation.DETACH_VOLUME
                ? "nova-compute:" + Site.HOST
                : "cinder-volume:store@lvm";
        site.open.add(site.lost(operation, new Subject(type, VOLUME, "data"), reason, owner, details));
        // The first call ends the request, and so its finding.
        stock.afterCall = site.open::clear;
    }

    private void server(boolean locked) {
        stock.server = new Snapshot(
                new Server(
                        SERVER,
                        "web",
                        PROJECT,
                        "ACTIVE",
                        "active",
                        null,
                        Server.Power.RUNNING,
                        Site.HOST,
                        locked,
                        Instant.EPOCH),
                null);
    }

    private void attachment(String status, boolean novaListsIt) {
        server(false);
        stock.attachments.add(new Attachment("a1", VOLUME, SERVER, status, null));
        if (novaListsIt) {
            stock.novaLists.add(VOLUME);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CREATE_VOLUME, creating, FAIL_VOLUME, error",
        "SNAPSHOT_VOLUME, creating, FAIL_VOLUME, error",
        "DELETE_VOLUME, deleting, FINISH_VOLUME_DELETE, gone",
        "EXTEND_VOLUME, extending, FINISH_VOLUME_EXTEND, available"
    })
    void endsALostRequest(Operation operation, String status, RepairKind kind, String end) throws Exception {
        lose(operation, status);
        site.run(3);

        site.expect(kind, State.VERIFIED, "it is " + end);
        assertThat(stock.size).isEqualTo(operation == Operation.EXTEND_VOLUME ? 3 : 1);
    }

    @Test
    void leavesARequestThatHasEnded() throws Exception {
        lose(Operation.DELETE_VOLUME, "available");
        site.run(30);

        assertThat(site.journal.entries()).isEmpty();
    }

    @Test
    void waitsForACinderVolumeThatIsDown() throws Exception {
        stock.serviceUp = false;
        lose(Operation.CREATE_VOLUME, "creating");
        site.run(10);
        assertThat(site.journal.entries()).isEmpty();

        stock.serviceUp = true;
        site.run(10);
        site.expect(FAIL_VOLUME, State.VERIFIED, "");
    }

    @Test
    void proposesWhatARestartHasLeft() throws Exception {
        reason = Reason.OWNER_DOWN;
        lose(Operation.EXTEND_VOLUME, "extending");
        site.run(5);

        site.expect(FINISH_VOLUME_EXTEND, State.PROPOSED, "is up again");
        assertThat(stock.sent).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"asked_by, admin, owns the volume", "asked_at, 2026-01-01T09:00:00Z, older than"})
    void onlyProposesADeleteThatItsOwnerHasNotJustAskedFor(String key, String value, String doubt) throws Exception {
        details.put(key, value);
        lose(Operation.DELETE_VOLUME, "deleting");
        site.run(10);

        site.expect(FINISH_VOLUME_DELETE, State.PROPOSED, doubt);
        assertThat(stock.sent).isEmpty();
    }

    @Test
    void aSlowRequestIsProposedLateAndNeverRepairedUnasked() throws Exception {
        reason = Reason.OVERDUE;
        lose(Operation.CREATE_VOLUME, "downloading");
        site.run(10);
        assertThat(site.journal.entries()).isEmpty();

        site.pass(Duration.ofMinutes(16));
        site.run(10);
        site.expect(FAIL_VOLUME, State.PROPOSED, "only slow");
        assertThat(stock.sent).isEmpty();
    }

    @Test
    void doesNotDeleteAVolumeThatSomeoneRescuedAfterTheReset() throws Exception {
        lose(Operation.DELETE_VOLUME, "deleting");
        stock.afterCall = () -> stock.status = "available";
        site.run(10);

        site.expect(FINISH_VOLUME_DELETE, State.FAILED, "someone else has acted");
        assertThat(stock.acts()).containsExactly(Act.RESET_VOLUME);
    }

    @ParameterizedTest
    @EnumSource(names = {"RESET_VOLUME", "EXTEND_VOLUME"})
    void goesOnAfterACrashThatFollowedACall(Act act) throws Exception {
        site.crashAt(act, true);
        lose(Operation.EXTEND_VOLUME, "extending");
        site.run(10);

        site.expect(FINISH_VOLUME_EXTEND, State.VERIFIED, "");
        assertThat(stock.acts()).containsExactly(Act.RESET_VOLUME, Act.EXTEND_VOLUME);
    }

    @Test
    void asksBeforeItRepeatsACallThatACrashMayHaveSent() throws Exception {
        site.crashAt(Act.EXTEND_VOLUME, false);
        lose(Operation.EXTEND_VOLUME, "extending");
        site.run(25);
        site.expect(FINISH_VOLUME_EXTEND, State.FAILED, "unknown outcome");
        assertThat(stock.size).isOne();

        site.approve(FINISH_VOLUME_EXTEND);
        site.run(4);
        site.expect(FINISH_VOLUME_EXTEND, State.VERIFIED, "");
    }

    @Test
    void extendsAVolumeInUseOnlyWhenAskedAndNeverCallsItAvailable() throws Exception {
        attachment("attached", true);
        lose(Operation.EXTEND_VOLUME, "extending");
        site.run(5);
        site.expect(FINISH_VOLUME_EXTEND, State.PROPOSED, "in use");

        site.approve(FINISH_VOLUME_EXTEND);
        site.run(3);
        site.expect(FINISH_VOLUME_EXTEND, State.VERIFIED, "it is in-use");
    }

    @ParameterizedTest
    @CsvSource({
        "reserved, false, VERIFIED, it is available",
        "reserved, true, PROPOSED, Nova will go on listing",
        "attaching, true, SKIPPED, the guest may have the disk"
    })
    void releasesOnlyAnAttachmentThatNoGuestCanHave(String status, boolean novaListsIt, State end, String note)
            throws Exception {
        attachment(status, novaListsIt);
        lose(Operation.ATTACH_VOLUME, status);
        site.run(10);

        site.expect(RELEASE_ATTACHMENT, end, note);
        assertThat(stock.sent).hasSize(end == State.VERIFIED ? 1 : 0);
    }

    @Test
    void finishesALostDetachThroughNova() throws Exception {
        attachment("attached", true);
        lose(Operation.DETACH_VOLUME, "detaching");
        site.run(3);

        site.expect(RELEASE_ATTACHMENT, State.VERIFIED, "it is available");
        assertThat(site.last(RELEASE_ATTACHMENT).calls().get(1).request())
                .isEqualTo("compute DELETE /servers/" + SERVER + "/os-volume_attachments/" + VOLUME);
        var wire = new Wire<>(Entry.class);
        Entry entry = site.journal.entries().get(0);
        assertThat(wire.read(wire.write(entry))).isEqualTo(entry);
    }

    @Test
    void leavesADetachWhoseCastWaitsForItsCompute() throws Exception {
        reason = Reason.OWNER_DOWN;
        attachment("attached", true);
        lose(Operation.DETACH_VOLUME, "detaching");
        site.run(60);

        assertThat(site.journal.entries()).isEmpty();
    }

    @Test
    void deletesSnapshotsWithTheirVolumeOnlyWhenApproved() throws Exception {
        details.put("cascade", "true");
        lose(Operation.DELETE_VOLUME, "deleting");
        site.run(5);
        site.expect(FINISH_VOLUME_DELETE, State.PROPOSED, "snapshots");
        assertThat(stock.sent).isEmpty();

        site.approve(FINISH_VOLUME_DELETE);
        site.run(3);
        site.expect(FINISH_VOLUME_DELETE, State.VERIFIED, "it is gone");
        assertThat(stock.sent.get(1).describe()).isEqualTo("block-storage DELETE /volumes/vol-1?cascade=true");
    }

    @Test
    void asksBeforeItDetachesFromAServerThatWasLockedAfterTheReset() throws Exception {
        attachment("attached", true);
        lose(Operation.DETACH_VOLUME, "detaching");
        stock.afterCall = () -> server(true);
        site.run(5);
        site.expect(RELEASE_ATTACHMENT, State.FAILED, "the server is locked");
        assertThat(stock.acts()).containsExactly(Act.RESET_VOLUME);

        site.approve(RELEASE_ATTACHMENT);
        site.run(3);
        site.expect(RELEASE_ATTACHMENT, State.VERIFIED, "it is available");
    }

    @Test
    void oneApprovalCoversALockThatItWasShown() throws Exception {
        attachment("attached", true);
        server(true);
        lose(Operation.DETACH_VOLUME, "detaching");
        site.run(5);
        site.expect(RELEASE_ATTACHMENT, State.PROPOSED, "the server is locked");

        site.approve(RELEASE_ATTACHMENT);
        site.run(3);
        site.expect(RELEASE_ATTACHMENT, State.VERIFIED, "it is available");
    }

    static Stream<Arguments> passingStatuses() {
        return Stream.of(Operation.values())
                .filter(Operation::isOfVolume)
                .flatMap(operation ->
                        VolumeTable.of(operation).statuses().stream().map(status -> Arguments.of(operation, status)));
    }

    @ParameterizedTest
    @MethodSource("passingStatuses")
    void answersALostRequestInEveryStatusThatTheDetectorFollows(Operation operation, String status) throws Exception {
        if (VolumeTable.of(operation).isOfCompute()) {
            attachment(operation == Operation.ATTACH_VOLUME ? status : "attached", true);
        }
        lose(operation, status);
        site.run(3);

        assertThat(site.journal.entries()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "EXTEND_VOLUME, extending, cinder-volume:store@lvm, true",
        "EXTEND_VOLUME, extending, cinder-scheduler:bus, true",
        "EXTEND_VOLUME, extending, cinder-volume:other@lvm, false",
        "DELETE_VOLUME, deleting, cinder-volume:store@lvm, true",
        "DELETE_VOLUME, deleting, cinder-scheduler:bus, false",
        "DETACH_VOLUME, detaching, nova-compute:" + Site.HOST + ", true",
        "CREATE_VOLUME, creating, cinder-volume:store@lvm, false"
    })
    void waitsOnlyForADeafServiceThatWouldLoseItsCall(Operation operation, String status, String deaf, boolean waits)
            throws Exception {
        if (operation == Operation.DETACH_VOLUME) {
            attachment("attached", true);
        }
        Finding failure = site.find(Subject.Type.SERVICE, deaf, Reason.SERVICE_DEAF);
        lose(operation, status);
        site.run(5);
        assertThat(stock.sent.isEmpty()).isEqualTo(waits);

        site.open.remove(failure);
        site.run(5);
        assertThat(stock.sent).isNotEmpty();
    }

    @Test
    void onlyProposesADetachThatNovaRecordsAsOld() throws Exception {
        attachment("attached", true);
        stock.actions.add(new ServerAction("detach_volume", "req-0", PROJECT, site.now.minusSeconds(1000), List.of()));
        lose(Operation.DETACH_VOLUME, "detaching");
        site.run(5);

        site.expect(RELEASE_ATTACHMENT, State.PROPOSED, "older than");
        assertThat(stock.sent).isEmpty();
    }
}
