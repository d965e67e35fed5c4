package org.tiercel.rules;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.tiercel.core.Operation;

/**
 * The casts whose handlers can be run again after their compute has died in them, and which its restart does not take
 * up. Each only prepares until it has set a task, passed the request on, or had Cinder connect the volume.
 */
public final class Reruns {
    /** By then the guest is off, and the server is the destination's. */
    static final String FINISH_RESIZE = "finish_resize";

    private static final Set<String> CASTS = Set.of(
            "prep_resize",
            FINISH_RESIZE,
            VolumeTable.of(Operation.ATTACH_VOLUME).cast());

    /** A port that was attached after the boot shows only by its type, in the server's cache of its networks. */
    private static final Pattern DEVICES = Pattern.compile(
            "PciDevice\\b|InstancePCIRequest\\b|pci_passthrough:alias|vnic_type\\W++(?!normal\\b|null\\b)");

    private Reruns() {}

    public static boolean allows(String cast) {
        return CASTS.contains(cast);
    }

    /** A move claims PCI devices, and rewrites the ports that have them, in ways that do not bear repeating. */
    public static boolean involvesDevices(String message) {
        return DEVICES.matcher(message).find();
    }

    /** The cast of the handler that has the request, if that has only prepared. */
    static Optional<String> castOf(Request request, Position position) {
        return request.castToCompute()
                .filter(cast -> allows(cast.name()) && position.phase() == Position.Phase.WORKING)
                .filter(cast -> request.row().hops().stream()
                        .skip(request.hopOf(cast))
                        .noneMatch(hop -> hop.working().contains(position.step())))
                .map(Mark::name);
    }
}
