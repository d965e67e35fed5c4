package org.tiercel.app.drill;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Complaints;
import org.tiercel.app.Exit;
import org.tiercel.app.embedded.FileErrors;
import org.tiercel.app.settings.DrillSettingsReader;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.Folder;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the steps of a drill share: its settings, its folder, and how they speak. */
abstract class Step implements Callable<Integer> {
    @Option(names = "--config", paramLabel = "FILE", description = "The drill's settings. Default: drill.yaml.")
    Path config = Path.of("drill.yaml");

    @Option(names = "--dir", paramLabel = "DIR", description = "For graphs, plans and results. Default: drill-data.")
    Path dir = Path.of("drill-data");

    @Spec
    private @Nullable CommandSpec spec;

    /** Returns the exit status. */
    abstract int take() throws BadInput, IOException, CloudException, InterruptedException;

    @Override
    public final Integer call() throws BadInput, IOException {
        try {
            return take();
        } catch (CloudException e) {
            Complaints.error(err(), e.getMessage());
            return e.isLoginRefused() ? Exit.BAD_INPUT : Exit.UNREACHABLE;
        } catch (InterruptedException e) {
            comment("Stopped. The same command goes on from here.");
            return Exit.UNREACHABLE;
        } catch (FileSystemException e) {
            throw new BadInput(FileErrors.why(e));
        }
    }

    final DrillSettings settings() throws BadInput {
        return DrillSettingsReader.read(config, System.getenv());
    }

    final Folder folder() {
        return new Folder(dir);
    }

    final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    final void say(String line) {
        out().println(Words.printable(line));
        out().flush();
    }

    final void comment(String line) {
        err().println(Words.printable(line));
        err().flush();
    }
}
