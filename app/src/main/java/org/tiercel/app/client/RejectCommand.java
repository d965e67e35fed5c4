package org.tiercel.app.client;

import org.tiercel.app.Exit;
import org.tiercel.core.repair.RepairRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "reject", mixinStandardHelpOptions = true, description = "Turn down a proposed repair.")
public final class RejectCommand extends ClientCommand {
    @Parameters(paramLabel = "ID", description = "The repair.")
    private String id = "";

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        RepairRecord repair = api.reject(api.existingRepair(id));
        if (json) {
            printJson(repair);
        } else {
            say("Rejected " + repair.id() + ". Tiercel leaves "
                    + repair.subject().name() + " as it is.");
            suggest("explain " + repair.findingId(), "what is wrong, and what you can do yourself");
        }
        return Exit.SUCCESS;
    }
}
