package org.tiercel.app.drill;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import org.tiercel.app.Exit;
import org.tiercel.bus.Json;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.drill.Folder;
import org.tiercel.drill.score.Page;
import org.tiercel.drill.score.Report;
import org.tiercel.drill.score.Scorecard;
import org.tiercel.drill.trial.Arm;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "score",
        description = "Set the stock cloud beside the one with Tiercel, here and in report.html and report.json.",
        footer = "%nExits with 1 if Tiercel made a wrong repair.")
final class ScoreCommand extends Step {
    @Option(names = "--json", description = "Print the score as one line of JSON.")
    private boolean json;

    @Override
    int take() throws BadInput, IOException {
        var report = Report.of(folder().resultsOf(Arm.STOCK), folder().resultsOf(Arm.TIERCEL));
        if (report.rows().isEmpty()) {
            throw new BadInput(Words.printable(dir + " holds no result. First run 'tiercel drill run'."));
        }
        Folder.write(dir.resolve("report.json"), report);
        Folder.write(dir.resolve("report.html"), Page.of(report, folder().graphs()));
        if (json) {
            say(Json.MAPPER.writeValueAsString(report.score()));
        } else {
            Scorecard.of(report.score())
                    .forEach(
                            row -> say("%-34s %6s %13s".formatted(row.toArray()).stripTrailing()));
            say("");
            say("Each plan is in " + dir.resolve("report.html"));
        }
        return requireNonNullElse(report.score().wrongRepairs(), 0L) > 0 ? Exit.PROBLEMS : Exit.SUCCESS;
    }
}
