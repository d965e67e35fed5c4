package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.repair.RepairKind.DISABLE_COMPUTE;
import static org.tiercel.core.repair.RepairKind.ENABLE_COMPUTE;
import static org.tiercel.core.repair.RepairRecord.State.FAILED;
import static org.tiercel.core.repair.RepairRecord.State.RUNNING;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.spy.Watched.Condition;
import org.tiercel.reconciler.FakeNova.Fault;

/** Disabling a dead compute, and enabling it again. */
class DisableComputeTest {
    private final Site site = new Site();
    private final FakeHost host = site.host;

    @BeforeEach
    void aComputeCrashes() {
        site.modes.put(RepairKind.RESTART_SERVICE, RepairMode.OFF);
        site.exits(Condition.CRASHED);
    }

    private void recover() throws Exception {
        site.succeeds();
        site.comesUp();
        site.run(70);
    }

    @Test
    void disablesAndEnablesOnceTheComputeHasBeenUpForAWhile() throws Exception {
        site.perMinute = 0;
        site.takeOver();
        site.run(3);
        site.expect(DISABLE_COMPUTE, VERIFIED, "disabled");
        assertThat(host.disabledFor).startsWith(ComputeService.TIERCELS_REASON);
        site.succeeds();
        site.run(20);
        site.comesUp();
        site.run(5);
        assertThat(host.disabledFor).isNotNull();
        site.run(2);
        site.expect(ENABLE_COMPUTE, VERIFIED, "it is enabled");
        site.run(120);
        assertThat(host.calls).containsExactly(Act.DISABLE_COMPUTE, Act.ENABLE_COMPUTE);
        assertThat(site.repairs(ENABLE_COMPUTE)).hasSize(1);
    }

    @Test
    void verifiesByReadingWhileTheCallHangsAndEnablesOnlyAfterItsEnd() throws Exception {
        var hanging = new ArrayList<Runnable>();
        site.executor = job -> {
            if (job instanceof CompletableFuture.AsynchronousCompletionTask) {
                hanging.add(job);
            } else {
                job.run();
            }
        };
        site.run(2);
        host.disabledFor = ComputeService.TIERCELS_REASON + "its process exited";
        site.run(2);
        site.expect(DISABLE_COMPUTE, VERIFIED, "disabled");
        recover();
        assertThat(host.calls).isEmpty();
        hanging.forEach(Runnable::run);
        site.run(3);
        assertThat(host.calls).containsExactly(Act.DISABLE_COMPUTE, Act.ENABLE_COMPUTE);
    }

    @Test
    void undoesADisableThatLandsLongAfterItWasGivenUp() throws Exception {
        host.faults.put(Act.DISABLE_COMPUTE, Fault.UNKNOWN_WITH_LATE_EFFECT);
        site.run(130);
        site.expect(DISABLE_COMPUTE, FAILED, "in vain");
        recover();
        host.late.forEach(Runnable::run);
        site.run(70);
        assertThat(host.calls).containsExactly(Act.DISABLE_COMPUTE, Act.ENABLE_COMPUTE);
        assertThat(host.disabledFor).isNull();
    }

    @Test
    void enablesOnlyOnceNovaWouldTellTheComputeAndAgainWhileTheTraitStays() throws Exception {
        site.run(3);
        host.up = false;
        recover();
        site.expect(ENABLE_COMPUTE, RUNNING, "for Nova to call it up");
        host.up = true;
        host.atRead = () -> host.shunned |= host.calls.size() == 2;
        site.run(30);
        site.expect(ENABLE_COMPUTE, VERIFIED, "Placement offers it");
        assertThat(host.calls).containsExactly(Act.DISABLE_COMPUTE, Act.ENABLE_COMPUTE, Act.ENABLE_COMPUTE);
    }

    @Test
    void leavesWhatAnOperatorDisabled() throws Exception {
        host.disabledFor = "bad memory";
        site.run(3);
        site.expect(DISABLE_COMPUTE, SKIPPED, "an operator");
        recover();
        assertThat(host.calls).isEmpty();
    }

    @Test
    void leavesWhatAnOperatorLabelledAnew() throws Exception {
        site.run(3);
        host.disabledFor = "bad memory";
        recover();
        site.expect(ENABLE_COMPUTE, SKIPPED, "an operator");
        assertThat(host.calls).containsExactly(Act.DISABLE_COMPUTE);
    }

    @Test
    void leavesWhatAnOperatorForcedDown() throws Exception {
        site.run(3);
        host.forcedDown = true;
        recover();
        assertThat(host.calls).containsExactly(Act.DISABLE_COMPUTE);
    }

    @Test
    void enablesEvenAfterTheJournalWasLost() throws Exception {
        site.run(3);
        site.journal.lose();
        site.takeOver();
        recover();
        site.expect(ENABLE_COMPUTE, VERIFIED, "it is enabled");
    }

    @Test
    void doesNotOverruleARejection() throws Exception {
        site.modes.put(ENABLE_COMPUTE, RepairMode.PROPOSE);
        site.run(3);
        recover();
        site.desk.reject(site.last(ENABLE_COMPUTE).id());
        site.modes.put(ENABLE_COMPUTE, RepairMode.AUTO);
        site.pass(Duration.ofDays(8));
        site.prune();
        site.run(70);
        assertThat(host.calls).containsExactly(Act.DISABLE_COMPUTE);
    }
}
