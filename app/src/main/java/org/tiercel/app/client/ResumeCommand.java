package org.tiercel.app.client;

import org.tiercel.app.Exit;
import org.tiercel.core.repair.Control;
import picocli.CommandLine.Command;

@Command(
        name = "resume",
        mixinStandardHelpOptions = true,
        description = "End a pause, and release the mass-failure brake.")
public final class ResumeCommand extends ClientCommand {
    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        Control control = api.resume();
        if (json) {
            printJson(control);
        } else {
            say("Repairs may run again.");
            suggest("repairs", "follow them");
        }
        return Exit.SUCCESS;
    }
}
