package org.tiercel.drill.provider;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.Words;

/** The operator's own lines of shell. Values reach them as variables, and never as part of the line. */
public record HookProvider(Map<Hook, String> lines, Path folder) implements Provider {
    @Override
    public String run(Hook hook, Map<String, String> values) throws IOException {
        String line = lines.get(hook);
        if (line == null) {
            throw new IOException("The settings have no hook " + Words.of(hook));
        }
        var command = new ProcessBuilder("/bin/sh", "-c", line).directory(folder.toFile());
        values.forEach((name, value) -> command.environment().put("DRILL_" + name, value));
        return Shell.run(hook, command);
    }

    @Override
    public Optional<String> who(InetSocketAddress caller, InetSocketAddress tap) throws IOException {
        var values = Map.of("ADDRESS", caller.getAddress().getHostAddress(), "PORT", String.valueOf(caller.getPort()));
        return Optional.of(run(Hook.WHO, values)).filter(name -> !name.isEmpty());
    }

    @Override
    public boolean offers(Hook hook) {
        return lines.containsKey(hook);
    }
}
