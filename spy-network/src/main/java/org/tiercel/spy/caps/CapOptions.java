package org.tiercel.spy.caps;

import java.util.List;

/**
 * How a spy may cap its guests' CPU.
 *
 * @param virsh the command, up to its subcommand
 */
public record CapOptions(Means means, List<String> virsh) {
    public static final CapOptions OFF = new CapOptions(Means.OFF, List.of("virsh", "--connect", "qemu:///system"));

    public enum Means {
        OFF,
        CGROUPS,
        LIBVIRT
    }
}
