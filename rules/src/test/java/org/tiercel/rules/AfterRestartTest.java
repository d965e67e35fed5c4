package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.tiercel.core.Operation;

class AfterRestartTest {
    private static final String STAYS = "does not end the request";

    private static String adviceOnceItsComputeDies(Operation operation) {
        int last = OperationTable.of(operation).hops().size() - 1;
        var journey = new Journey(operation).begunAt(last);
        journey.dies(journey.receiver(last));
        assertThat(journey.findings()).hasSize(1);
        return journey.findings().get(0).advice();
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "SHELVE",
                "SHELVE_OFFLOAD",
                "SUSPEND",
                "RESUME",
                "RESCUE",
                "UNRESCUE",
                "RESTORE",
                "EVACUATE",
                "RESIZE",
                "MIGRATE",
                "CONFIRM_RESIZE",
                "REVERT_RESIZE",
                "DETACH_INTERFACE"
            })
    void promisesNothingOfARequestThatARestartLeaves(Operation operation) {
        assertThat(adviceOnceItsComputeDies(operation))
                .startsWith("Start nova-compute")
                .contains(STAYS);
    }

    @ParameterizedTest
    @CsvSource({
        "DELETE, deletes the server",
        "STOP, stops the server",
        "START, starts the server",
        "REBOOT, ends the reboot",
        "PAUSE, if the guest still runs",
        "UNPAUSE, unless the guest is off",
        "SNAPSHOT, does not finish the image",
        "BACKUP, does not finish the image",
        "REBUILD, to ERROR",
        "UNSHELVE, to ERROR",
        "LIVE_MIGRATE, clears the task"
    })
    void saysWhatARestartDoes(Operation operation, String outlook) {
        assertThat(adviceOnceItsComputeDies(operation)).contains(outlook).doesNotContain(STAYS);
    }

    @ParameterizedTest
    @CsvSource({
        "BACKUP, active, image_backup, true",
        "REBOOT, active, rebooting, true",
        "REBOOT, error, reboot_started_hard, true",
        "REBUILD, error, rebuilding, true",
        "STOP, error, powering-off, true",
        "DELETE, active, soft-deleting, true",
        "DELETE, soft-delete, deleting, true",
        "DELETE, error, deleting, false",
        "RESIZE, active, resize_migrating, false"
    })
    void goesByTheServersStates(Operation operation, String vmState, String task, boolean stays) {
        assertThat(AfterRestart.outlook(operation, vmState, task).contains(STAYS))
                .isEqualTo(stays);
    }
}
