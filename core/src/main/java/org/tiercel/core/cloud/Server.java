package org.tiercel.core.cloud;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A server as Nova's API shows it to an administrator. States are spelled as in Nova's database.
 *
 * @param status the word that users see, such as {@code BUILD} or {@code SHUTOFF}
 * @param createdAt by Tiercel's clock
 * @param mayHaveTpm whether its flavor gives it a vTPM, or Nova does not say. False in a record that was stored without
 *     it, on which no repair rests: each reads the server again
 */
public record Server(
        String id,
        String name,
        String projectId,
        String status,
        String vmState,
        @Nullable String taskState,
        Power power,
        @Nullable String host,
        boolean locked,
        Instant createdAt,
        boolean mayHaveTpm) {

    /** One with no vTPM. */
    public Server(
            String id,
            String name,
            String projectId,
            String status,
            String vmState,
            @Nullable String taskState,
            Power power,
            @Nullable String host,
            boolean locked,
            Instant createdAt) {
        this(id, name, projectId, status, vmState, taskState, power, host, locked, createdAt, false);
    }

    /** The guest's state when its compute last looked. */
    public enum Power {
        RUNNING,
        SHUTDOWN,
        OTHER
    }

    /** Such as {@code ACTIVE/powering-off}. */
    public String describe() {
        return taskState == null ? status : status + "/" + taskState;
    }
}
