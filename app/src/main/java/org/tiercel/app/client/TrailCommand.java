package org.tiercel.app.client;

import static java.util.Objects.requireNonNullElse;

import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.core.Trail;
import org.tiercel.core.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "trail",
        mixinStandardHelpOptions = true,
        description = "List what operators did, and who did it, newest first.")
public final class TrailCommand extends ClientCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "TARGET",
            description = "Only what was done to this repair, host, stack or flavor.")
    private @Nullable String target;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most entries, up to 1000. Default: ${DEFAULT-VALUE}.")
    private int limit = 100;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        List<Trail.Entry> entries = api.trail(limit, target);
        if (json) {
            printJsonList(entries);
        } else if (entries.isEmpty()) {
            say(target == null ? "Nobody has steered Tiercel yet." : "Nobody has acted on that.");
        } else {
            var table = Table.headed("TIME", "USER", "FROM", "ACTION", "TARGET", "OUTCOME", "SUMMARY");
            for (var entry : entries) {
                table.row(
                        entry.at().truncatedTo(ChronoUnit.SECONDS).toString(),
                        entry.user(),
                        entry.address(),
                        Words.of(entry.action()),
                        requireNonNullElse(entry.target(), "-"),
                        Words.of(entry.outcome()),
                        entry.summary());
            }
            table.print(out());
        }
        return Exit.SUCCESS;
    }
}
