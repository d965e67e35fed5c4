package org.tiercel.app.settings;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import picocli.CommandLine.Option;

/** The {@code --config} option, as a picocli mixin. */
public final class ConfigOption {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The settings file. Default: tiercel.yaml, here or else in /etc/tiercel.")
    @Nullable
    Path given;

    public Path file() {
        Path here = Path.of("tiercel.yaml");
        Path installed = Path.of("/etc/tiercel").resolve(here);
        // Under sudo -u, the folder may be one in which this user cannot even look.
        return given != null ? given : !Files.exists(here) && Files.exists(installed) ? installed : here;
    }

    public SettingsReader.WithCloud load() throws BadInput {
        return SettingsReader.readWithCloud(file(), System.getenv());
    }
}
