package org.tiercel.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Server;

/** The commands with which a person would end a server's request. */
public final class ByHand {
    private ByHand() {}

    /** @param server null where only the bus has shown it */
    public static List<String> commands(Operation operation, String serverId, @Nullable Server server) {
        return List.of("openstack server event list " + Words.quoted(serverId));
    }
}
