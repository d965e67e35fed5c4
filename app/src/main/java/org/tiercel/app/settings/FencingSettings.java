package org.tiercel.app.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.BadInput;
import org.tiercel.core.repair.FenceDevice;

/** Reads {@code fencing}: a device for each host, from the host's own entry and the defaults above it. */
final class FencingSettings {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private FencingSettings() {}

    static Map<String, FenceDevice> read(Section fencing, Path baseDir) {
        Section.Parser<String> program = text -> agent(text, baseDir);
        Optional<String> usualAgent = fencing.value("agent", program);
        Duration usualTimeout = fencing.value("timeout", Values::duration).orElse(TIMEOUT);
        Map<String, String> usualOptions = fencing.verbatim("options", FenceOptions::check);
        if (!fencing.isEmpty()) {
            fencing.require("hosts", "Only the hosts listed there are fenced.");
        }
        var devices = new LinkedHashMap<String, FenceDevice>();
        var owners = new HashMap<List<Object>, String>();
        fencing.named("hosts", FencingSettings::hostName).forEach((name, host) -> {
            Optional<String> agent = host.value("agent", program).or(() -> usualAgent);
            Duration timeout = host.value("timeout", Values::duration).orElse(usualTimeout);
            var options = FenceOptions.merge(usualOptions, host.verbatim("options", FenceOptions::check));
            if (!fencing.has("agent")) {
                host.require("agent", "Name one here or in fencing.agent, such as fence_ipmilan.");
            }
            if (agent.isPresent()) {
                var device = new FenceDevice(agent.get(), options, timeout);
                devices.put(name, device);
                String other = owners.putIfAbsent(List.of(agent.get(), FenceOptions.identity(device)), name);
                if (other != null) {
                    host.problem(
                            "options",
                            "give the same device as %s has, so fencing one host would cut the other's power. Give each its own ip or ipport, or on a power strip its own plug."
                                    .formatted(other));
                }
            }
        });
        return Collections.unmodifiableMap(devices);
    }

    private static String agent(String text, Path baseDir) throws BadInput {
        if (text.contains("/") && !text.contains(" -") && !text.contains("=")) {
            return Values.path(text, baseDir).toString();
        }
        if (!text.matches("\\w[\\w.+-]{0,254}")) {
            throw new BadInput(
                    "must be a program's name or path, such as fence_ipmilan. Its arguments go under options.");
        }
        return text;
    }

    private static String hostName(String text) throws BadInput {
        if (!text.matches("\\w[\\w.@-]{0,254}")) {
            throw new BadInput(
                    "has a key that is not a host's name. Give each host an entry, spelt as Nova spells it.");
        }
        return text;
    }
}
