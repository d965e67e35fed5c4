package org.tiercel.app.client;

import org.tiercel.app.Exit;
import org.tiercel.core.repair.Control;
import picocli.CommandLine.Command;

@Command(
        name = "pause",
        mixinStandardHelpOptions = true,
        description = "Start no repair until 'resume'. Findings and webhooks go on.")
public final class PauseCommand extends ClientCommand {
    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        Control control = api.pause();
        if (json) {
            printJson(control);
        } else {
            say("Repairs are paused: none will start, not even an approved one. Tiercel goes on watching.");
            suggest("resume", "let repairs run again");
        }
        return Exit.SUCCESS;
    }
}
