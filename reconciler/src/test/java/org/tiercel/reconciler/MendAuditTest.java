package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.repair.RepairKind.DELETE_PORT;
import static org.tiercel.core.repair.RepairKind.END_GUEST;
import static org.tiercel.core.repair.RepairKind.RETRY_DELETE;
import static org.tiercel.reconciler.FakeStock.PROJECT;
import static org.tiercel.reconciler.FakeStock.SERVER;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Watched;

class MendAuditTest {
    private static final Map<String, String> FORGOTTEN = Map.of("server_id", SERVER, "forgotten_by", SERVER);
    private static final Map<String, String> UNSEEN = Map.of("server_id", SERVER);

    private final Site site = new Site();
    private final FakeStock stock = site.stock;

    private void find(Subject.Type type, String id, Reason reason, Map<String, String> details) {
        Finding bare = site.find(type, id, reason);
        site.open.set(site.open.size() - 1, bare.mendedBy(List.of(), details));
    }

    private void port(String id, String device, long revision) {
        stock.ports.put(id, new Port(id, "", PROJECT, device, "compute:nova", revision, Instant.EPOCH, Instant.EPOCH));
    }

    private void leak(String id, Map<String, String> details) {
        port(id, SERVER, 4);
        find(Subject.Type.PORT, id, Reason.PORT_ORPHANED, details);
    }

    private void failedDelete(Duration ago) {
        var server = new Server(
                SERVER, "web", PROJECT, "ERROR", "error", null, Server.Power.SHUTDOWN, Site.HOST, false, Instant.EPOCH);
        var step = new ServerAction.Step("compute_terminate_instance", Site.HOST, true, true);
        stock.server =
                new Snapshot(server, new ServerAction("delete", "req-0", PROJECT, site.now.minus(ago), List.of(step)));
        find(Subject.Type.SERVER, SERVER, Reason.DELETE_FAILED, UNSEEN);
    }

    private void orphanedGuest() {
        site.guests.put(Site.HOST, Set.of(SERVER));
        find(
                Subject.Type.GUEST,
                SERVER,
                Reason.GUEST_ORPHANED,
                Map.of("server_id", SERVER, "forgotten_by", SERVER, "host", Site.HOST));
    }

    @Test
    void aNewLeaderDraftsNothingBeforeItKnowsWhichGuestsRun() throws Exception {
        site.knowsGuests = false;
        leak("p-1", FORGOTTEN);
        site.run(10);
        assertThat(site.repairs(RepairKind.DELETE_PORT)).isEmpty();

        site.knowsGuests = true;
        site.run(10);
        assertThat(site.repairs(RepairKind.DELETE_PORT)).hasSize(1);
    }

    @Test
    void reapsAForgottenPortAtTheRevisionThatItJudged() throws Exception {
        leak("p1", FORGOTTEN);
        site.run(10);

        site.expect(DELETE_PORT, State.VERIFIED, "no longer shows");
        assertThat(stock.sent).containsExactly(Fix.of(Act.DELETE_PORT, "p1").ifAt(4));
    }

    @Test
    void proposesAPortThatItDidNotSeeMade() throws Exception {
        leak("p1", UNSEEN);
        site.run(30);
        site.expect(DELETE_PORT, State.PROPOSED, "needs approval");
        assertThat(stock.sent).isEmpty();
        assertThat(stock.looks).isOne();

        site.approve(DELETE_PORT);
        site.run(3);
        site.expect(DELETE_PORT, State.VERIFIED, "");
    }

    @Test
    void leavesAnApprovedPortThatItsOwnerHasTakenBack() throws Exception {
        leak("p1", UNSEEN);
        site.run(2);
        port("p1", "", 5);
        site.approve(DELETE_PORT);
        site.run(20);

        site.expect(DELETE_PORT, State.SKIPPED, "does not show the flaw");
        assertThat(stock.sent).isEmpty();
    }

    @Test
    void releasesAFloatingIpOnlyWhenAsked() throws Exception {
        port("p1", SERVER, 4);
        stock.addresses.add(new FloatingIp("ip1", "192.0.2.7", PROJECT, "p1", 1, Instant.EPOCH));
        find(Subject.Type.FLOATING_IP, "ip1", Reason.FLOATING_IP_ORPHANED, FORGOTTEN);
        site.run(30);
        site.expect(RepairKind.RELEASE_FLOATING_IP, State.PROPOSED, "needs approval");
        assertThat(stock.sent).isEmpty();

        site.approve(RepairKind.RELEASE_FLOATING_IP);
        site.run(3);
        site.expect(RepairKind.RELEASE_FLOATING_IP, State.VERIFIED, "");
    }

    @ParameterizedTest
    @CsvSource({"error, , true", "building, , false", "error, compute-1, false"})
    void freesAnAllocationOnlyWhileItsServerIsInErrorWithNoHost(String vmState, String host, boolean freed)
            throws Exception {
        stock.shows(vmState, null, host);
        stock.allocations.add(new Allocation(SERVER, Site.HOST, Map.of("VCPU", 1L), 1L, PROJECT, "user"));
        find(Subject.Type.ALLOCATION, SERVER, Reason.ALLOCATION_UNBUILT, FORGOTTEN);
        site.run(10);

        assertThat(stock.acts()).isEqualTo(freed ? List.of(Act.FREE_ALLOCATION) : List.of());
    }

    @ParameterizedTest
    @CsvSource({"queued, , true", "queued, image_pending_upload, false", "active, , false"})
    void deletesAnImageOnlyWhileNothingFillsIt(String status, String task, boolean deleted) throws Exception {
        stock.shows("active", task, Site.HOST);
        stock.image = new Image("i1", "snap", PROJECT, status, SERVER, Instant.EPOCH, Instant.EPOCH);
        find(Subject.Type.IMAGE, "i1", Reason.IMAGE_ABANDONED, FORGOTTEN);
        site.run(10);

        assertThat(stock.acts()).isEqualTo(deleted ? List.of(Act.DELETE_IMAGE) : List.of());
    }

    @Test
    void resetsAServerToMatchItsGuestOnlyWhenAsked() throws Exception {
        stock.shows("error", null, Site.HOST);
        site.guests.put(Site.HOST, Set.of(SERVER));
        find(Subject.Type.SERVER, SERVER, Reason.ERROR_WITH_GUEST, UNSEEN);
        site.run(30);
        site.expect(RepairKind.MATCH_GUEST, State.PROPOSED, "needs approval");
        assertThat(stock.sent).isEmpty();

        site.approve(RepairKind.MATCH_GUEST);
        site.run(3);
        site.expect(RepairKind.MATCH_GUEST, State.VERIFIED, "");
    }

    @ParameterizedTest
    @CsvSource({
        "1, false, true, VERIFIED, ''",
        "16, false, true, PROPOSED, the request is older than",
        "1, true, true, PROPOSED, locked",
        "1, false, false, PROPOSED, no spy sees the guest"
    })
    void finishesAFailedStopOnlyWhileItsIntentHolds(
            int minutes, boolean locked, boolean keenSpy, State state, String why) throws Exception {
        var server = new Server(
                SERVER,
                "web",
                PROJECT,
                "ACTIVE",
                "active",
                null,
                keenSpy ? Server.Power.RUNNING : Server.Power.SHUTDOWN,
                Site.HOST,
                locked,
                Instant.EPOCH);
        var step = new ServerAction.Step("compute_stop_instance", Site.HOST, true, true);
        Instant asked = site.now.minus(Duration.ofMinutes(minutes));
        stock.server = new Snapshot(server, new ServerAction("stop", "req-0", PROJECT, asked, List.of(step)));
        site.guests.put(Site.HOST, Set.of());
        find(
                Subject.Type.SERVER,
                SERVER,
                Reason.ACTIVE_WITHOUT_GUEST,
                keenSpy ? Map.of("no_guest_on", Site.HOST) : UNSEEN);
        site.run(10);

        site.expect(RepairKind.MATCH_GUEST, state, why);
        assertThat(stock.acts()).isEqualTo(state == State.VERIFIED ? List.of(Act.STOP) : List.of());
    }

    @Test
    void aProposalLapsesWithItsFinding() throws Exception {
        leak("p1", UNSEEN);
        site.run(2);
        site.open.clear();
        site.run(1);

        site.expect(DELETE_PORT, State.SKIPPED, "resolved");
    }

    @Test
    void heedsAPause() throws Exception {
        site.desk.pause();
        leak("p1", FORGOTTEN);
        site.run(10);

        site.expect(DELETE_PORT, State.PROPOSED, "paused");
        assertThat(stock.sent).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callsOnceAcrossACrash(boolean made) throws Exception {
        site.crashAt(Act.DELETE_PORT, made);
        leak("p1", FORGOTTEN);
        site.run(40);

        site.expect(DELETE_PORT, State.VERIFIED, "");
        assertThat(stock.sent).hasSize(1);
    }

    @Test
    void aFloodGetsFewProposalsAndHoldsUpNothingElse() throws Exception {
        IntStream.range(0, 1000).forEach(number -> leak("p" + number, UNSEEN));
        site.run(100);
        assertThat(site.repairs(DELETE_PORT)).hasSize(Agenda.MOST_WAITING);
        assertThat(stock.looks).isEqualTo(Agenda.MOST_WAITING);

        leak("seen", FORGOTTEN);
        site.run(3);
        assertThat(stock.sent).extracting(Fix::id).containsExactly("seen");
    }

    @Test
    void leaksKeepToTheLimitAndTakeNoneOfItFromARestart() throws Exception {
        site.perMinute = 2;
        site.takeOver();
        IntStream.range(0, 5).forEach(number -> leak("p" + number, FORGOTTEN));
        site.run(10);
        site.exits(Watched.Condition.CRASHED);
        site.run(3);

        assertThat(stock.sent).hasSize(2);
        assertThat(site.orders).hasSize(1);
    }

    @Test
    void retriesAFreshDeleteOnce() throws Exception {
        failedDelete(Duration.ofMinutes(1));
        site.run(3);
        site.expect(RETRY_DELETE, State.VERIFIED, "");

        site.open.clear();
        failedDelete(Duration.ZERO);
        site.run(3);
        site.expect(RETRY_DELETE, State.PROPOSED, "has acted");
        assertThat(stock.acts()).containsExactly(Act.DELETE);
    }

    @Test
    void onlyProposesAnOldDelete() throws Exception {
        failedDelete(Duration.ofMinutes(16));
        site.run(5);

        site.expect(RETRY_DELETE, State.PROPOSED, "the request is older than");
        assertThat(stock.sent).isEmpty();
    }

    @Test
    void hasASpyEndAnOrphanedGuest() throws Exception {
        orphanedGuest();
        site.run(3);

        site.expect(END_GUEST, State.VERIFIED, "");
        assertThat(site.orders).containsExactly(Site.HOST + " end " + SERVER + " 7");
    }

    @Test
    void endsNoGuestOfAHostThatIsSilencedOrUnheard() throws Exception {
        orphanedGuest();
        site.heard = false;
        site.run(3);
        assertThat(site.repairs(END_GUEST)).isEmpty();

        site.heard = true;
        site.silence(null, Duration.ofHours(1));
        site.run(10);
        site.expect(END_GUEST, State.PROPOSED, "silence");
        assertThat(site.orders).isEmpty();
    }

    @Test
    void aSpyThatRefusesIsAskedOnce() throws Exception {
        site.spyAnswers = Outcome.Result.REFUSED;
        orphanedGuest();
        site.run(60);

        site.expect(END_GUEST, State.FAILED, "its spy refused");
        assertThat(site.orders).hasSize(1);
    }

    @Test
    void keepsTheVolumeOfAGuestWhoseSpyHasFallenSilent() throws Exception {
        orphanedGuest();
        site.heard = false;
        stock.status = "in-use";
        stock.attachments.add(new Attachment("a1", FakeStock.VOLUME, SERVER, "attached", null));
        find(Subject.Type.ATTACHMENT, "a1", Reason.ATTACHMENT_ORPHANED, FORGOTTEN);
        site.run(10);

        site.expect(RepairKind.RELEASE_ATTACHMENT, State.PROPOSED, "guest still runs");
        assertThat(stock.sent).isEmpty();
    }

    @Test
    void asksBeforeItEndsAGuestOnAHostThatItsFindingDoesNotName() throws Exception {
        orphanedGuest();
        site.guests.put("rescuer", Set.of(SERVER));
        site.run(10);
        site.expect(END_GUEST, State.PROPOSED, "runs on rescuer");
        assertThat(site.orders).isEmpty();

        site.approve(END_GUEST);
        site.run(5);
        site.expect(END_GUEST, State.VERIFIED, "");
        assertThat(site.orders).hasSize(2);
    }

    @Test
    void aSilenceOfAnyOfItsHostsHoldsTheEndOfAGuest() throws Exception {
        orphanedGuest();
        site.guests.put("rescuer", Set.of(SERVER));
        site.silences.add(new Silence("s-2", "rescuer", null, "", site.now, site.now.plusSeconds(3600)));
        site.run(3);
        site.approve(END_GUEST);
        site.run(10);

        site.expect(END_GUEST, State.PROPOSED, "silence s-2");
        assertThat(site.orders).isEmpty();
    }

    @Test
    void warnsThatAGuestOfWhichNovaHasNoRecordMayBeAnotherClouds() throws Exception {
        site.guests.put(Site.HOST, Set.of(SERVER));
        find(Subject.Type.GUEST, SERVER, Reason.GUEST_ORPHANED, Map.of("server_id", SERVER, "host", Site.HOST));
        site.run(10);

        site.expect(END_GUEST, State.PROPOSED, "another cloud's");
        assertThat(site.orders).isEmpty();
    }
}
