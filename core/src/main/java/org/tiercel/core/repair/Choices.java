package org.tiercel.core.repair;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.Act;

/**
 * What an operator can do with a repair now.
 *
 * @param warning what a person must know before approving a repair that cannot be undone
 */
public record Choices(
        boolean approve, boolean reject, @Nullable String warning) {
    public static Choices of(RepairRecord repair) {
        return new Choices(
                repair.awaitsApproval() || repair.canGoOn(),
                repair.state() == RepairRecord.State.PROPOSED,
                harm(repair).orElse(null));
    }

    private static Optional<String> harm(RepairRecord repair) {
        String subject = repair.subject().label();
        if (repair.calls().stream().anyMatch(call -> call.act() == Act.DELETE)) {
            return Optional.of("This DELETES the server " + subject + ".");
        }
        return switch (repair.kind()) {
            case FENCE_HOST -> Optional.of("This CUTS THE POWER of " + subject + ", and of every guest on it.");
            case EVACUATE ->
                Optional.of("This EVACUATES " + subject
                        + ". A disk that is neither a volume nor on shared storage is LOST.");
            case RESTART_SERVICE -> Optional.of("This RESTARTS " + subject + ". Any work that it has under way fails.");
            case REDELIVER ->
                Optional.of("This SENDS THE LOST REQUEST AGAIN for " + subject
                        + ". Should the first copy turn up, it runs twice.");
            case FINISH_VOLUME_DELETE, DELETE_PORT, DELETE_IMAGE -> Optional.of("This DELETES " + subject + ".");
            case RELEASE_FLOATING_IP ->
                Optional.of("This RELEASES " + subject + ", and another project may get the address.");
            case RELEASE_ATTACHMENT ->
                Optional.of("This takes the volume FROM ITS SERVER (" + subject
                        + "). A guest that still uses the disk may lose data.");
            case FREE_ALLOCATION, MOVE_ALLOCATION ->
                Optional.of("This FREES THE ROOM that " + subject
                        + " holds. A guest that still runs there overloads its host.");
            case MATCH_GUEST ->
                repair.calls().stream().anyMatch(call -> call.act() != Act.RESET_TO_ACTIVE)
                        ? Optional.of("This STOPS OR REBOOTS " + subject + ", even if its guest runs after all.")
                        : Optional.empty();
            case END_GUEST -> Optional.of("This KILLS the guest " + subject + ".");
            case REPEAT_REQUEST,
                    ABANDON_REQUEST,
                    FAIL_VOLUME,
                    FINISH_VOLUME_EXTEND,
                    RETRY_DELETE,
                    FINISH_STOP,
                    FINISH_START,
                    FINISH_REBOOT,
                    FINISH_DELETE,
                    FAIL_BUILD,
                    DELETE_BUILD_REQUEST,
                    DISABLE_COMPUTE,
                    ENABLE_COMPUTE,
                    READMIT_HOST,
                    RESTORE_STACK -> Optional.empty();
        };
    }
}
