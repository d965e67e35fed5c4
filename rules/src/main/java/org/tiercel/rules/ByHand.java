package org.tiercel.rules;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Server;

/** How a person would end a server's request, once sure that no service has it or will get it. */
public final class ByHand {
    private ByHand() {}

    /** What shows how far the request came. It changes nothing. */
    public static List<String> look(String serverId, @Nullable String requestId) {
        String id = Words.quoted(serverId);
        return List.of(
                requestId == null
                        ? "openstack server event list " + id
                        : "openstack server event show " + id + " " + Words.quoted(requestId));
    }

    /** @param server null where only the bus has shown it */
    public static List<String> commands(Operation operation, String serverId, @Nullable Server server) {
        String id = Words.quoted(serverId);
        String active = "openstack server set --state active " + id;
        String error = "openstack server set --state error " + id;
        String powerOn = "openstack server reboot --hard " + id;
        boolean runs = server != null && server.vmState().equals("active") && server.power() == Server.Power.RUNNING;
        String truthful = runs ? active : error;
        String moves = "openstack --os-compute-api-version 2.59 server migration list --server " + id;
        String where = "virsh domstate " + id + "  # on the source and on the destination";
        String images = "openstack image list --property instance_uuid=" + id;
        String sourceKeeps = "  # the source keeps its copy and its allocation";
        return switch (reached(operation, server)) {
            case CREATE ->
                List.of(error + "  # not while a list of servers shows it with no instance name", deleteBuild(id));
            case DELETE -> List.of(truthful, on("delete", id));
            case STOP -> List.of(truthful, on("stop", id));
            case START, RESTORE, UNRESCUE -> List.of(error, powerOn);
            case RESUME -> List.of(error, powerOn + "  # the guest's saved memory is lost");
            case REBOOT ->
                runs
                                && !String.valueOf(server == null ? null : server.taskState())
                                        .endsWith("_hard")
                        ? List.of(active, on("reboot", id))
                        : List.of(error, powerOn);
            case PAUSE, SUSPEND -> List.of(active, on(Words.of(operation), id));
            case UNPAUSE -> List.of(active, on("pause", id), on("unpause", id) + "  # once it shows as PAUSED");
            case RESCUE -> List.of(truthful, on("rescue", id));
            case SHELVE -> then(restored(server, id), on("shelve", id));
            case SNAPSHOT, BACKUP -> then(restored(server, id), images + "  # delete the one that is queued or saving");
            case UNSHELVE, SHELVE_OFFLOAD -> List.of(images + "  # holds its disk, unless that is a volume");
            case REBUILD -> List.of(error, on("rebuild", id) + "  # erases its disk, as was asked");
            case EVACUATE ->
                List.of(moves, where, error + "  # only if it runs on neither", on("evacuate", id) + "  # likewise");
            case RESIZE, MIGRATE, REVERT_RESIZE, LIVE_MIGRATE ->
                List.of(moves, where, active + "  # only if it runs on the host that Nova names, and on no other");
            case CONFIRM_RESIZE ->
                server != null && server.power() == Server.Power.SHUTDOWN
                        ? List.of(moves, error + sourceKeeps, on("stop", id))
                        : List.of(moves, active + sourceKeeps);
            case ATTACH_INTERFACE, DETACH_INTERFACE ->
                List.of(
                        "openstack port list --server " + id,
                        on("remove port", id) + " PORT  # for one that it should not have");
            default -> throw new IllegalArgumentException(operation + " is not asked of a server");
        };
    }

    /** Why Tiercel will not end such a request by resetting the server; empty where it may. */
    static Optional<String> warning(Operation operation, @Nullable Server server) {
        return Optional.ofNullable(
                switch (reached(operation, server)) {
                    case LIVE_MIGRATE ->
                        "No reset is safe: the guest may be on either host. Find out where it runs. If that is not the"
                                + " host that Nova names, do not reboot it: no API corrects the record.";
                    case RESIZE, MIGRATE, REVERT_RESIZE, EVACUATE ->
                        "No reset is safe: its disk, its ports and its allocation may be on different hosts. Find out where the guest runs.";
                    case CONFIRM_RESIZE ->
                        "No API confirms a resize a second time. The guest is well; the source keeps its old copy.";
                    case UNSHELVE ->
                        "Do not reset it: Nova would forget that it is shelved, and never unshelve it. If the request"
                                + " cannot be redelivered, boot a new server from its image or volume.";
                    case SHELVE_OFFLOAD ->
                        "Do not reset it: Nova would forget that it is shelved, and its compute may have erased its"
                                + " disk. If the request cannot be redelivered, boot a new server from its image or volume.";
                    case ATTACH_INTERFACE, DETACH_INTERFACE ->
                        "The server is not held up, but the guest and Neutron may disagree about the port.";
                    case UNPAUSE, RESUME, UNRESCUE, RESTORE ->
                        "No reset is true of it: Nova can only be told that a server is ACTIVE or in ERROR.";
                    default -> null;
                });
    }

    /** A shelve goes on to offload the server once its image is made. */
    private static Operation reached(Operation operation, @Nullable Server server) {
        return operation == Operation.SHELVE
                        && server != null
                        && server.vmState().startsWith("shelved")
                ? Operation.SHELVE_OFFLOAD
                : operation;
    }

    /** Clears the task, and leaves the server in the state that it had. */
    static List<String> restored(@Nullable Server server, String id) {
        String active = "openstack server set --state active " + id;
        return switch (server == null ? "active" : server.vmState()) {
            case "stopped" -> List.of("openstack server set --state error " + id, on("stop", id));
            case "paused" -> List.of(active, on("pause", id));
            case "active" -> List.of(active);
            default ->
                List.of(
                        "openstack server set --state error " + id,
                        on("reboot --hard", id) + "  # the guest's saved memory is lost");
        };
    }

    static String deleteBuild(String quotedId) {
        return on("delete", quotedId) + "  # if its owner agrees";
    }

    private static String on(String verb, String id) {
        return "openstack server " + verb + " " + id;
    }

    private static List<String> then(List<String> first, String last) {
        return Stream.concat(first.stream(), Stream.of(last)).toList();
    }
}
