package org.tiercel.core.repair;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;

/**
 * What one kind of repair would do, as pure functions of a fresh look at the cloud. The reconciler does the looking,
 * the journalling and the calling.
 */
public interface Repair {

    /** @param snapshot still in the very request that the finding is about */
    Decision decide(Finding finding, Snapshot snapshot);

    /** Whether the server is as the repair means to leave it; null for one that is gone. */
    boolean hasReachedGoal(@Nullable Server server);

    sealed interface Decision {}

    /** @param doubt why a person must approve it, whatever the mode */
    record Proceed(String summary, List<Act> acts, @Nullable String doubt) implements Decision {}

    record Skip(String reason) implements Decision {}
}
