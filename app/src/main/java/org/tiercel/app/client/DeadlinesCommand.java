package org.tiercel.app.client;

import java.time.Duration;
import java.util.List;
import org.tiercel.app.Exit;
import org.tiercel.core.Deadline;
import org.tiercel.core.Words;
import picocli.CommandLine.Command;

@Command(
        name = "deadlines",
        mixinStandardHelpOptions = true,
        description = "Show how long each step usually takes, and when it is called slow.")
public final class DeadlinesCommand extends ClientCommand {
    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        List<Deadline> deadlines = api.deadlines();
        if (json) {
            printJsonList(deadlines);
        } else if (deadlines.isEmpty()) {
            say("No step has been timed yet, so each has the deadline in detection.slow-after.");
        } else {
            var table = Table.headed("OPERATION", "STEP", "SAMPLES", "USUAL", "DEADLINE", "SOURCE");
            for (Deadline deadline : deadlines) {
                Double usual = deadline.usualSeconds();
                table.row(
                        Words.of(deadline.operation()),
                        deadline.step(),
                        String.valueOf(deadline.samples()),
                        usual == null ? "-" : Words.of(Duration.ofMillis(Math.round(usual * 1000))),
                        Words.of(Duration.ofSeconds(deadline.deadlineSeconds())),
                        deadline.learned() ? "learned" : "configured");
            }
            table.print(out());
        }
        return Exit.SUCCESS;
    }
}
