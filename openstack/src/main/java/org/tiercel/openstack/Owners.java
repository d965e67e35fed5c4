package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

/** Reads the server that a resource names, and makes sure of it when Nova says that there is none. */
final class Owners {
    private static final Set<String> VOLUME_ACTIONS = Set.of("attach_volume", "detach_volume", "swap_volume");
    private static final int RECENT_VOLUME_ACTIONS = 5;
    private static final int HISTORY = 20;

    private final OpenStack nova;
    private final Rest rest;
    private final Map<String, Optional<Snapshot>> servers = new HashMap<>();
    private final Map<String, List<ServerAction>> histories = new HashMap<>();

    Owners(OpenStack nova, Rest rest) {
        this.nova = nova;
        this.rest = rest;
    }

    /**
     * Nova also answers 404 for a soft-deleted server whose cell is down, and for a server that has lost its mapping.
     * Asking for its actions fails in the first case, and a listing, which goes to the cells, shows it in the second.
     */
    @Nullable
    Snapshot read(String id) throws CloudException {
        Optional<Snapshot> server = servers.get(id);
        if (server == null) {
            server = nova.inspect(id);
            if (server.isEmpty() && history(id).isEmpty() && isListed(id)) {
                throw new CloudException(
                        Outcome.UNKNOWN,
                        "Nova lists server " + Words.printable(id)
                                + " but cannot show it: it may lack a mapping to its cell. See nova-manage cell_v2 verify_instance");
            }
            servers.put(id, server);
        }
        return server.orElse(null);
    }

    /** Newest first, and without their steps. */
    List<ServerAction> history(String id) throws CloudException {
        return actions(id).stream().limit(HISTORY).toList();
    }

    ServerVolumes volumes(String id) throws CloudException {
        Snapshot server = read(id);
        if (server == null || server.action() == null) {
            return new ServerVolumes(id, server, List.of(), List.of());
        }
        List<String> volumes = rest.list(
                Service.COMPUTE,
                path(id) + "/os-volume_attachments",
                "volumeAttachments",
                (in, row) -> in.text(row, "volumeId"));
        var recent = new ArrayList<ServerAction>();
        for (ServerAction action : actions(id)) {
            if (recent.size() < RECENT_VOLUME_ACTIONS && VOLUME_ACTIONS.contains(action.name())) {
                NovaJson shown = rest.get(
                        Service.COMPUTE, path(id) + "/os-instance-actions/" + OpenStack.segment(action.requestId()));
                recent.add(shown.action(shown.object("instanceAction")));
            }
        }
        return new ServerVolumes(id, server, volumes, List.copyOf(recent));
    }

    private List<ServerAction> actions(String id) throws CloudException {
        List<ServerAction> actions = histories.get(id);
        if (actions == null) {
            actions = new ArrayList<>();
            NovaJson page = rest.getIfThere(Service.COMPUTE, path(id) + "/os-instance-actions")
                    .orElse(null);
            if (page != null) {
                for (JsonNode row : page.list(page.root(), "instanceActions")) {
                    actions.add(new ServerAction(
                            page.text(row, "action"),
                            page.text(row, "request_id"),
                            page.textOrNull(row, "project_id"),
                            page.time(row, "start_time"),
                            List.of()));
                }
            }
            histories.put(id, actions);
        }
        return actions;
    }

    private boolean isListed(String id) throws CloudException {
        NovaJson page = rest.get(Service.COMPUTE, "/servers?all_tenants=1&limit=1&uuid=" + Urls.escape(id));
        return page.list(page.root(), "servers")
                .valueStream()
                .anyMatch(row -> row.path("id").asText().equals(id));
    }

    private static String path(String id) throws CloudException {
        return "/servers/" + OpenStack.segment(id);
    }
}
