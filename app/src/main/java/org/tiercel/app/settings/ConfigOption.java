package org.tiercel.app.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import picocli.CommandLine.Option;

/** The {@code --config} option, as a picocli mixin. */
public final class ConfigOption {
    @Option(names = "--config", paramLabel = "FILE", description = "The settings file. Default: tiercel.yaml.")
    @Nullable
    Path given;

    public Path file() {
        return given == null ? Path.of("tiercel.yaml") : given;
    }

    public SettingsReader.WithCloud load() throws BadInput {
        return SettingsReader.readWithCloud(file(), System.getenv());
    }
}
