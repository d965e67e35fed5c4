package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.repair.RepairKind.RESTART_SERVICE;
import static org.tiercel.core.repair.RepairRecord.State.FAILED;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.RUNNING;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;

import java.time.Duration;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

class RestartServiceTest {
    private final Site site = new Site();

    @Test
    void restartsACrashedServiceAtOnceAndVerifiesItAfterItsFindingIsResolved() throws Exception {
        site.exits(Condition.CRASHED);
        site.round();
        assertThat(site.orders).containsExactly("compute-1 nova-compute p-0 7");
        assertThat(site.open).isEmpty();
        site.run(5);
        site.expect(RESTART_SERVICE, RUNNING, "for a new process to come up");
        site.comesUp();
        site.run(2);
        site.expect(RESTART_SERVICE, VERIFIED, "its layer is up");
        assertThat(site.orders).hasSize(1);
    }

    @Test
    void needsNoNovaToRestartACrashedService() throws Exception {
        site.host.readable = false;
        site.exits(Condition.CRASHED);
        site.round();
        assertThat(site.orders).hasSize(1);
    }

    @Test
    void onlyProposesToRestartWhatVanished() throws Exception {
        site.exits(Condition.VANISHED);
        site.run(5);
        site.expect(RESTART_SERVICE, PROPOSED, "someone may have stopped it");
        assertThat(site.last(RESTART_SERVICE).calls().get(0).request())
                .isEqualTo("spy compute-1 restart nova-compute p-0");
        assertThat(site.orders).isEmpty();
        site.approve(RESTART_SERVICE);
        site.run(1);
        assertThat(site.orders).hasSize(1);
    }

    @Test
    void saysWhichSettingWouldAllowARestart() throws Exception {
        site.watched = new Watched("libvirt", "p-0", Condition.RUNNING, "", false);
        site.exits(Condition.CRASHED);
        site.run(5);
        site.expect(RESTART_SERVICE, SKIPPED, "`restart` for libvirt");
        assertThat(site.repairs(RESTART_SERVICE)).hasSize(1);
        assertThat(site.orders).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"PROCESS_WEDGED", "SERVICE_DEAF"})
    void restartsAWedgedServiceOnlyOnceItHasStayedSo(Reason reason) throws Exception {
        site.host.boot("idle");
        site.wedges(reason);
        site.run(60);
        assertThat(site.repairs(RESTART_SERVICE)).isEmpty();
        site.run(1);
        assertThat(site.orders).hasSize(1);
    }

    @Test
    void aSuccessorDoesNotInheritItsPredecessorsWait() throws Exception {
        site.wedges(Reason.SERVICE_DEAF);
        site.run(50);
        site.watched = new Watched(Site.COMPUTE, "another", Condition.RUNNING, "", true);
        site.run(50);
        assertThat(site.orders).isEmpty();
    }

    @Test
    void leavesADeafServiceThatNoSpyHas() throws Exception {
        site.find(Subject.Type.SERVICE, "nova-conductor:cell1", Reason.SERVICE_DEAF);
        site.run(70);
        assertThat(site.journal.entries()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"build", "build with no host", "migration", "unknown", "conductor"})
    void onlyProposesWhereARestartMayFailWork(String work) throws Exception {
        var vm = site.host.boot("busy");
        switch (work) {
            case "build" -> vm.state = "building";
            case "build with no host" -> {
                vm.state = "building";
                vm.host = null;
            }
            case "migration" -> site.host.migrate(vm, "live-migration", "running", FakeHost.ELSEWHERE);
            case "unknown" -> site.host.readable = false;
            default -> site.watched = new Watched(ServiceId.CONDUCTOR, "p-0", Condition.RUNNING, "", true);
        }
        site.wedges(Reason.PROCESS_WEDGED, new Subject(Subject.Type.SERVER, vm.host == null ? vm.id : "gone", ""));
        site.run(70);
        site.expect(RESTART_SERVICE, PROPOSED, "work under way");
        assertThat(site.orders).isEmpty();
        site.approve(RESTART_SERVICE);
        site.run(2);
        assertThat(site.orders).hasSize(1);
    }

    @ParameterizedTest(name = "{0} with {1}, reporting: {2}")
    @CsvSource({
        "PROCESS_WEDGED, image_snapshot, true, 0",
        "PROCESS_WEDGED, image_uploading, false, 0",
        "PROCESS_WEDGED, suspending, false, 0",
        "PROCESS_WEDGED, powering-off, true, 0",
        "PROCESS_WEDGED, powering-off, false, 1",
        "PROCESS_WEDGED, , true, 1",
        "SERVICE_DEAF, image_uploading, true, 0",
        "SERVICE_DEAF, deleting, true, 1"
    })
    void killsNoComputeUnaskedThatMayOnlyBeBusyOrWouldLoseItsWork(
            Reason reason, String task, boolean reports, int orders) throws Exception {
        site.host.boot("web").task = task;
        site.host.up = reports;
        site.wedges(reason);
        site.run(70);
        assertThat(site.orders).hasSize(orders);
        if (orders == 0) {
            site.expect(RESTART_SERVICE, PROPOSED, WorkUnderWay.SOME);
        }
    }

    @Test
    void sparesAServiceThatWakesWhileTheOrderIsJournalled() throws Exception {
        site.wedges(Reason.PROCESS_WEDGED);
        site.journal.afterWrite = entry -> site.open.removeIf(finding -> entry.hasActed());
        site.run(70);
        assertThat(site.orders).isEmpty();
        site.expect(RESTART_SERVICE, SKIPPED, "resolved first");
    }

    @Test
    void looksForBuildsAgainJustBeforeTheOrder() throws Exception {
        site.desk.pause();
        site.wedges(Reason.PROCESS_WEDGED);
        site.run(70);
        site.host.boot("late").state = "building";
        site.desk.resume();
        site.run(5);
        site.expect(RESTART_SERVICE, PROPOSED, WorkUnderWay.SOME);
        assertThat(site.orders).isEmpty();
    }

    @Test
    void theExitThatARestartCausesGetsNoRestartOfItsOwn() throws Exception {
        site.spyAnswers = Outcome.Result.UNKNOWN;
        site.wedges(Reason.PROCESS_WEDGED);
        site.run(61);
        site.open.clear();
        site.exits(Condition.CRASHED);
        site.run(30);
        site.succeeds();
        site.comesUp();
        site.run(2);
        site.expect(RESTART_SERVICE, VERIFIED, "");
        assertThat(site.orders).hasSize(1);
    }

    @Test
    void backsOffAndThenCallsAPersonEvenAcrossLeaders() throws Exception {
        var waits = new ArrayList<Integer>();
        for (int crash = 0; crash < 3; crash++) {
            site.exits(Condition.CRASHED);
            int waited = 0;
            for (; site.orders.size() == crash && waited < 100; waited++) {
                site.run(1);
            }
            waits.add(waited);
            site.takeOver();
        }
        assertThat(waits).containsExactly(1, 10, 20);
        site.exits(Condition.CRASHED);
        site.run(100);
        site.expect(RESTART_SERVICE, PROPOSED, "its 3 automatic restarts");
        assertThat(site.repairs(RESTART_SERVICE).get(0).note()).contains("has exited too");
        assertThat(site.orders).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"REFUSED, its spy refused", "FAILED, could not restart"})
    void callsAPersonWhereTheSpyDoesNotRestart(Outcome.Result answer, String note) throws Exception {
        site.spyAnswers = answer;
        site.exits(Condition.CRASHED);
        site.run(60);
        site.expect(RESTART_SERVICE, FAILED, note);
        assertThat(site.orders).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNewLeaderOrdersOneRestartInAll(boolean made) throws Exception {
        site.crashAt(Act.RESTART, made);
        site.exits(Condition.CRASHED);
        site.run(30);
        site.comesUp();
        site.run(2);
        site.expect(RESTART_SERVICE, VERIFIED, "");
        assertThat(site.orders).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"nova-compute, 0", ", 0", "libvirt, 1"})
    void aSilenceHoldsEvenAnApprovedRestartOfWhatItCovers(String layer, int orders) throws Exception {
        site.silence(layer, Duration.ofMinutes(1));
        site.exits(Condition.VANISHED);
        site.run(1);
        site.approve(RESTART_SERVICE);
        site.run(50);
        assertThat(site.orders).hasSize(orders);
        site.run(15);
        assertThat(site.orders).hasSize(1);
    }

    @Test
    void dropsAProposalOnceSomeoneElseHasRestarted() throws Exception {
        site.modes.put(RESTART_SERVICE, RepairMode.PROPOSE);
        site.exits(Condition.CRASHED);
        site.run(2);
        site.succeeds();
        site.run(1);
        site.expect(RESTART_SERVICE, SKIPPED, "resolved first");
    }
}
