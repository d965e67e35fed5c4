package org.tiercel.app.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.openstack.yaml.YamlTree;

/** Reads what Tiercel may repair, and how: {@code repairs}, {@code shared-storage} and {@code fencing}. */
final class RepairSettings {
    private RepairSettings() {}

    static Settings.Repairs read(Section root, Section repairs, Path baseDir) {
        return new Settings.Repairs(
                modes(repairs),
                repairs.value("per-minute", Values::count).orElse(10),
                repairs.value("max-intent-age", Values::duration).orElse(Duration.ofMinutes(15)),
                recovery(root, repairs, baseDir));
    }

    private static Map<RepairKind, RepairMode> modes(Section repairs) {
        RepairMode usual = repairs.value("default", Values::mode).orElse(RepairMode.PROPOSE);
        var modes = new EnumMap<RepairKind, RepairMode>(RepairKind.class);
        for (RepairKind kind : RepairKind.values()) {
            Optional<RepairMode> given = repairs.value(Words.of(kind), Values::mode);
            // Redelivery keeps users' tokens in memory and publishes in their name, so it must be asked for.
            RepairMode mode = given.orElse(kind == RepairKind.REDELIVER ? RepairMode.OFF : usual);
            if (kind.isNeverAutomatic() && mode == RepairMode.AUTO) {
                if (given.isPresent()) {
                    repairs.problem(
                            Words.of(kind), "cannot be auto: " + kind.danger().orElseThrow() + ". Use propose or off.");
                }
                mode = RepairMode.PROPOSE;
            }
            modes.put(kind, mode);
        }
        return Collections.unmodifiableMap(modes);
    }

    private static Recovery recovery(Section root, Section repairs, Path baseDir) {
        Recovery usual = Recovery.DEFAULT;
        Section restarts = repairs.section("restarts");
        return new Recovery(
                repairs.value("wedged-for", Values::duration).orElse(usual.wedgedFor()),
                restarts.value("limit", Values::count).orElse(usual.restarts()),
                restarts.value("window", Values::duration).orElse(usual.restartWindow()),
                restarts.value("back-off", Values::duration).orElse(usual.backOff()),
                root.values("shared-storage", RepairSettings::globs).stream()
                        .flatMap(List::stream)
                        .toList(),
                repairs.value("evacuations", Values::count).orElse(usual.evacuations()),
                FencingSettings.read(root.section("fencing"), baseDir));
    }

    private static List<String> globs(String text) throws BadInput {
        Optional<Boolean> all = YamlTree.flag(text);
        if (all.isPresent()) {
            return all.get() ? List.of("*") : List.of();
        }
        if (!text.matches("[\\w.@*?-]{1,255}")) {
            throw Values.wrong(text, "must be true, false, or a list of host names, in which * and ? are wildcards.");
        }
        return List.of(text);
    }
}
