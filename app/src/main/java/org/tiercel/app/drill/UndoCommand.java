package org.tiercel.app.drill;

import java.io.IOException;
import java.nio.file.Files;
import org.tiercel.app.Exit;
import org.tiercel.core.BadInput;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.trial.Drill;
import org.tiercel.drill.trial.Journal;
import picocli.CommandLine.Command;

@Command(name = "undo", description = "Undo what a drill has left, as after a loss of power on its machine.")
final class UndoCommand extends Step {
    @Override
    int take() throws BadInput, IOException {
        DrillSettings settings = settings();
        if (!Files.exists(Journal.fileIn(folder()))) {
            say("Nothing is left to undo.");
            return Exit.SUCCESS;
        }
        try (var journal = Journal.open(folder(), settings.cloud().name())) {
            Drill.undo(settings, journal);
        }
        say("Every fault is undone, and the drill's servers and volumes are deleted.");
        return Exit.SUCCESS;
    }
}
