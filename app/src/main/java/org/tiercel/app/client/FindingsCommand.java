package org.tiercel.app.client;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.core.Finding;
import org.tiercel.web.StatusReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "findings",
        mixinStandardHelpOptions = true,
        description = "List what is wrong, newest first, with each effect under its cause.",
        footer = "%nExits with 1 if a finding in the list is open.")
public final class FindingsCommand extends ClientCommand {
    @Option(names = "--all", description = "List resolved findings too.")
    private boolean all;

    @Option(names = "--kind", paramLabel = "KIND", description = "Only this kind, such as lost-cast or failed-layer.")
    private @Nullable String kind;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        var filters = new HashMap<String, String>();
        if (!all) {
            filters.put("state", "open");
        }
        if (kind != null) {
            filters.put("kind", kind);
        }
        List<Finding> findings = api.findings(filters);
        Optional<Finding> open =
                FindingTable.inOrder(findings).stream().filter(Finding::isOpen).findFirst();
        if (json) {
            printJsonList(findings);
        } else if (findings.isEmpty()) {
            sayNone(api.status());
        } else {
            FindingTable.of(findings).print(out());
            suggest("explain " + open.orElse(findings.get(0)).id(), "its cause, evidence and repair");
        }
        return open.isPresent() ? Exit.PROBLEMS : Exit.SUCCESS;
    }

    private void sayNone(StatusReport status) {
        say("No " + (all ? "" : "open ") + "findings" + (kind == null ? "." : " of kind " + kind + "."));
        if (!status.ready()) {
            say("Tiercel is not ready, so a fault could go unseen.");
            suggest("status", "see what it is waiting for");
        } else if (!all) {
            suggest("findings --all", "include resolved ones");
        }
    }
}
