package org.tiercel.app.client;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "repairs", mixinStandardHelpOptions = true, description = "List the repairs, newest first.")
public final class RepairsCommand extends ClientCommand {
    private static final int NAME_WIDTH = 36;

    @Option(names = "--state", paramLabel = "STATE", description = "Only this state, such as proposed or failed.")
    private @Nullable String state;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        List<RepairRecord> repairs = api.repairs(state == null ? Map.of() : Map.of("state", state));
        if (json) {
            printJsonList(repairs);
        } else if (repairs.isEmpty()) {
            say(state == null ? "No repairs." : "No " + state + " repairs.");
        } else {
            print(repairs);
            var proposal = repairs.stream().filter(RepairRecord::awaitsApproval).findFirst();
            suggest("explain " + proposal.orElse(repairs.get(0)).id(), "its exact calls, and its finding");
            proposal.ifPresent(this::suggestDecision);
        }
        return Exit.SUCCESS;
    }

    private void print(List<RepairRecord> repairs) {
        Instant now = Instant.now();
        var table = Table.headed("ID", "AGE", "STATE", "KIND", "SUBJECT", "NOTE");
        for (var repair : repairs) {
            table.row(
                    repair.id(),
                    Phrases.age(repair.createdAt(), now),
                    RepairText.state(repair),
                    Words.of(repair.kind()),
                    Words.shorten(repair.subject().name(), NAME_WIDTH),
                    repair.note());
        }
        table.print(out());
    }
}
