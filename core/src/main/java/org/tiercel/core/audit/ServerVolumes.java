package org.tiercel.core.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

/**
 * Nova's side of a volume's attachment to one server.
 *
 * @param snapshot null where Nova says that there is no such server
 * @param volumeIds the volumes that Nova holds to be attached to it
 * @param actions its recent attaches and detaches, newest first
 */
public record ServerVolumes(
        String serverId, @Nullable Snapshot snapshot, List<String> volumeIds, List<ServerAction> actions) {}
