package org.tiercel.app.backup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.app.service.Wiring;
import org.tiercel.app.settings.ConfigOption;
import org.tiercel.app.settings.Settings;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.reconciler.Ensemble;
import org.tiercel.reconciler.Reconciler;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "restore",
        description = "Fill an empty data folder from a backup, with repairs paused.",
        footer = "%nRun it as the user that Tiercel runs as.")
public final class RestoreCommand implements Callable<Integer> {
    @Mixin
    ConfigOption config = new ConfigOption();

    @Parameters(paramLabel = "FILE", description = "From 'tiercel backup'.")
    Path file = Path.of("");

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws BadInput, IOException {
        Settings settings = SettingsReader.read(config.file());
        boolean embedded = settings.zookeeper() == null;
        try (var archive = Archive.open(file);
                var data = DataFolder.open(settings.dataDir(), "Stop it first.")) {
            data.fill(folder -> {
                archive.unpack(folder);
                // Its journal does not know what has been repaired or rejected since.
                if (embedded) {
                    try (var zookeeper = EmbeddedZooKeeper.start(folder.resolve("zookeeper"))) {
                        Reconciler.pause(new Ensemble(zookeeper.connectString(), Wiring.namespace(null, "")));
                    }
                }
            });
        }
        var out = requireNonNull(spec).commandLine().getOut();
        out.println(Words.printable(
                "Restored " + settings.dataDir() + ". Revoke again any host that you have revoked since the backup."));
        if (embedded) {
            out.println("Repairs are paused. Start Tiercel, read 'tiercel repairs', and then run 'tiercel resume'.");
        }
        out.flush();
        return Exit.SUCCESS;
    }
}
