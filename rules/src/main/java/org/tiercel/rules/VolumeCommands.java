package org.tiercel.rules;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;

/** How a person would end a volume's request, once sure that no service has it or will get it. */
public final class VolumeCommands {
    private VolumeCommands() {}

    /**
     * @param subjectId of the volume; of the snapshot, where one was asked for
     * @param details a finding's; what they lack is left in capitals for a person to fill in
     * @param attached whether the volume has an attachment; called available, it could be given to a second server
     */
    public static List<String> commands(
            Operation operation, String subjectId, Map<String, String> details, boolean attached) {
        String id = Words.quoted(subjectId);
        String server = word(details, "server_id");
        String reset = "openstack volume set --state ";
        String delete = "openstack volume delete " + (details.containsKey("cascade") ? "--purge " : "") + id;
        String detach = "openstack server remove volume " + server + " " + id;
        return switch (operation) {
            case CREATE_VOLUME -> List.of(reset + "error " + id, delete + "  # if its owner agrees");
            case DELETE_VOLUME -> List.of(reset + "error " + id, delete);
            case EXTEND_VOLUME ->
                List.of(
                        reset + (attached ? "in-use " : "available ") + id,
                        "openstack --os-volume-api-version 3.42 volume set --size %s %s"
                                .formatted(word(details, "new_size"), id));
            case SNAPSHOT_VOLUME ->
                List.of(
                        "openstack volume snapshot set --state error " + id,
                        "openstack volume snapshot delete " + id + "  # if its owner agrees");
            case ATTACH_VOLUME ->
                List.of(
                        reset + "in-use --attached " + id + "  # Nova detaches no other",
                        detach + "  # once its compute is up",
                        "openstack server add volume " + server + " " + id + "  # once it is available");
            case DETACH_VOLUME -> List.of(reset + "in-use " + id, detach + "  # once its compute is up");
            default -> throw new IllegalArgumentException(operation + " is not asked of a volume");
        };
    }

    /** What shows how far the request came. It changes nothing. */
    public static List<String> look(Operation operation, String subjectId) {
        String noun = operation == Operation.SNAPSHOT_VOLUME ? "volume snapshot" : "volume";
        return List.of("openstack " + noun + " show " + Words.quoted(subjectId));
    }

    private static String word(Map<String, String> details, String name) {
        String value = details.get(name);
        return value == null ? name.toUpperCase(Locale.ROOT) : Words.quoted(value);
    }
}
