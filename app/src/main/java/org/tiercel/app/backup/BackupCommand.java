package org.tiercel.app.backup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.app.embedded.FileErrors;
import org.tiercel.app.settings.ConfigOption;
import org.tiercel.app.settings.Settings;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "backup",
        description = "Copy the data folder of a stopped Tiercel into one file.",
        footer = "%nThe file holds keys. The settings and clouds.yaml are not in it.")
public final class BackupCommand implements Callable<Integer> {
    @Mixin
    ConfigOption config = new ConfigOption();

    @Parameters(paramLabel = "FILE", description = "The ZIP file to make.")
    Path file = Path.of("");

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws BadInput, IOException {
        Settings settings = SettingsReader.read(config.file());
        Path target = target(settings.dataDir());
        try (var unused = DataFolder.open(settings.dataDir(), "Stop it first.")) {
            Archive.pack(settings.dataDir().toRealPath(), target);
        } catch (IOException e) {
            throw new IOException("No backup was made: " + FileErrors.why(e), e);
        }
        var out = requireNonNull(spec).commandLine().getOut();
        out.println(Words.printable("Wrote " + file + ". It holds keys; keep it secret."));
        if (settings.kafka() != null || settings.zookeeper() != null) {
            out.println("A Kafka or a ZooKeeper that is not embedded needs a backup of its own.");
        }
        out.flush();
        return Exit.SUCCESS;
    }

    private Path target(Path data) throws BadInput, IOException {
        Path folder = file.toAbsolutePath().getParent();
        if (!DataFolder.hasData(data)) {
            throw refusal(data + " holds nothing of Tiercel's that this user can read.");
        }
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw refusal(file + " exists. Choose another name.");
        }
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw refusal(folder + " is not a folder that this user can write.");
        }
        if (folder.toRealPath().startsWith(data.toRealPath())) {
            throw refusal(file + " is inside the data folder, and would be lost with it.");
        }
        return file.toAbsolutePath();
    }

    private static BadInput refusal(String why) {
        return new BadInput(Words.printable(why));
    }
}
