package org.tiercel.app.settings;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;

/** Settings of repairs that are valid one by one, and yet cannot do what they seem to ask for. */
public final class RepairWarnings {
    private RepairWarnings() {}

    /** @param environment gives the PATH on which agents are looked for */
    public static List<String> of(Settings.Repairs repairs, Map<String, String> environment) {
        Map<String, FenceDevice> fences = repairs.recovery().fences();
        var warnings = new ArrayList<>(modes(repairs));
        fences.values().stream()
                .map(FenceDevice::agent)
                .distinct()
                .filter(agent -> !isInstalled(agent, environment))
                .forEach(agent -> warnings.add(
                        agent.contains("/")
                                ? "The fence agent " + agent + " is not a file that this user can run."
                                : "The fence agent " + agent
                                        + " is neither on PATH nor in /usr/sbin. Install fence-agents."));
        var owners = new HashMap<List<Object>, String>();
        fences.forEach((host, device) -> {
            String other = owners.putIfAbsent(List.of(device.agent(), FenceOptions.withoutCredentials(device)), host);
            if (other != null) {
                warnings.add(
                        "The fence devices of %s and %s differ only in their login. If they are one device, fencing one host cuts the other's power."
                                .formatted(other, host));
            }
        });
        return warnings;
    }

    private static List<String> modes(Settings.Repairs repairs) {
        Map<RepairKind, RepairMode> modes = repairs.modes();
        Recovery recovery = repairs.recovery();
        boolean wantsEvacuation = modes.get(RepairKind.EVACUATE) == RepairMode.AUTO
                || !recovery.sharedStorage().isEmpty();
        var warnings = new ArrayList<String>();
        if (recovery.fences().isEmpty()) {
            if (wantsEvacuation || modes.get(RepairKind.FENCE_HOST) == RepairMode.AUTO) {
                warnings.add("fencing lists no host, so none will be fenced, and no server will be evacuated.");
            }
        } else if (modes.get(RepairKind.FENCE_HOST) == RepairMode.OFF) {
            warnings.add("repairs.fence-host is off, so no host will be fenced, and no server will be evacuated.");
        }
        if (modes.get(RepairKind.DISABLE_COMPUTE) != RepairMode.OFF
                && modes.get(RepairKind.ENABLE_COMPUTE) == RepairMode.OFF) {
            warnings.add("repairs.enable-compute is off, so a compute that Tiercel disables stays disabled.");
        }
        return warnings;
    }

    private static boolean isInstalled(String agent, Map<String, String> environment) {
        return Stream.of((environment.getOrDefault("PATH", "") + ":/usr/sbin").split(":", -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder).resolve(agent))
                .anyMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file));
    }
}
