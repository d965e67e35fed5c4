package org.tiercel.app.backup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.app.embedded.FileErrors;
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
        var out = requireNonNull(spec).commandLine().getOut();
        try (var archive = Archive.open(file)) {
            requireRoom(settings.dataDir(), archive.size());
            DataFolder.fill(settings.dataDir(), folder -> fill(folder, archive, settings));
            out.println(Words.printable("Restored " + settings.dataDir()
                    + ". Revoke or renew again any host that you have revoked or renewed since the backup."));
            mismatch("Kafka", archive.holds("kafka"), settings.kafka()).ifPresent(out::println);
            mismatch("ZooKeeper", archive.holds("zookeeper"), settings.zookeeper())
                    .ifPresent(out::println);
        }
        out.println(
                settings.zookeeper() == null
                        ? "Repairs are paused. Start Tiercel, read 'tiercel repairs', and then run 'tiercel resume'."
                        : "Repairs have not been paused, since ZooKeeper is not embedded.");
        out.flush();
        return Exit.SUCCESS;
    }

    private static void requireRoom(Path data, long bytes) throws BadInput {
        var disk = data.toFile();
        while (!disk.exists() && disk.getParentFile() != null) {
            disk = disk.getParentFile();
        }
        if (disk.getTotalSpace() > 0 && disk.getUsableSpace() < bytes) {
            throw new BadInput(Words.printable("The backup needs %d MiB, and %s has %d MiB free."
                    .formatted((bytes >> 20) + 1, disk, disk.getUsableSpace() >> 20)));
        }
    }

    private static void fill(Path folder, Archive archive, Settings settings) throws IOException {
        try {
            archive.unpack(folder);
            if (settings.kafka() != null || settings.zookeeper() != null) {
                // The original may still run, and two nodes of one name would put each other out of Kafka's group.
                Files.deleteIfExists(folder.resolve("node"));
            }
            // Its journal does not know what has been repaired or rejected since.
            if (settings.zookeeper() == null) {
                try (var zookeeper = EmbeddedZooKeeper.start(folder.resolve("zookeeper"))) {
                    Reconciler.pause(new Ensemble(zookeeper.connectString(), Wiring.namespace(null, "")));
                }
            }
        } catch (IOException e) {
            throw new IOException(
                    "The restore did not end: " + FileErrors.why(e) + ". Empty " + folder + ", and restore again.", e);
        }
    }

    private static Optional<String> mismatch(String store, boolean held, @Nullable String external) {
        if (held == (external == null)) {
            return Optional.empty();
        }
        return Optional.of(
                held
                        ? "The backup's " + store + " will not be used, since the settings name another."
                        : "The backup holds no " + store + ", so the embedded one starts empty.");
    }
}
