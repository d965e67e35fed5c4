package org.tiercel.app.client;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.app.Exit;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.core.Finding;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        mixinStandardHelpOptions = true,
        description = "Show the cause, the evidence and the repair of one problem.")
public final class ExplainCommand extends ClientCommand {
    @Parameters(
            paramLabel = "ID",
            description = "A finding, a repair, a request (req-...), or the id or name of a server, host or layer.")
    private String id = "";

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        if (id.isBlank()) {
            throw new ClientError(Why.WRONG_USE, "ID is empty. 'tiercel findings' lists what there is to explain.");
        }
        // A server's name can look like any id, so each meaning is tried. Repairs come last: they need the reconciler.
        if (asFinding(api) || asRequest(api) || asSubject(api) || asRepair(api)) {
            return Exit.SUCCESS;
        }
        throw new ClientError(
                Why.NOT_FOUND,
                "'%s' is no finding, repair or request, nor a server, host or layer with a finding. 'tiercel findings --all' lists the findings."
                        .formatted(Words.shorten(id, 80)));
    }

    private boolean asFinding(ApiClient api) throws ClientError, InterruptedException {
        var finding = api.finding(id);
        if (finding.isPresent() && json) {
            printJson(finding.get());
        } else if (finding.isPresent()) {
            printWithRepairs(api, finding.get());
        }
        return finding.isPresent();
    }

    private boolean asRequest(ApiClient api) throws ClientError, InterruptedException {
        if (!id.startsWith("req-")) {
            return false;
        }
        List<RequestTrace> traces = api.request(id);
        List<Finding> findings = api.findings(Map.of()).stream()
                .filter(finding -> id.equals(finding.requestId()))
                .toList();
        if (traces.isEmpty()) {
            return explainAll(api, findings);
        }
        if (json) {
            printJsonList(traces);
            return true;
        }
        for (int i = 0; i < traces.size(); i++) {
            if (i > 0) {
                say("");
            }
            printTrace(traces.get(i));
        }
        if (!findings.isEmpty()) {
            say("");
            explainAll(api, findings);
        }
        return true;
    }

    private boolean asSubject(ApiClient api) throws ClientError, InterruptedException {
        return explainAll(api, api.findings(Map.of("subject", id)));
    }

    private boolean asRepair(ApiClient api) throws ClientError, InterruptedException {
        var repair = api.repair(id);
        if (repair.isPresent() && json) {
            printJson(repair.get());
        } else if (repair.isPresent()) {
            var finding = api.finding(repair.get().findingId());
            if (finding.isPresent()) {
                printFinding(api, finding.get());
                say("");
            }
            printRepair(repair.get());
        }
        return repair.isPresent();
    }

    /** The newest that is open, or else the newest, in full; the others by a line each. */
    private boolean explainAll(ApiClient api, List<Finding> findings) throws ClientError, InterruptedException {
        if (findings.isEmpty()) {
            return false;
        }
        if (json) {
            printJsonList(findings);
            return true;
        }
        Finding first = findings.stream().filter(Finding::isOpen).findFirst().orElse(findings.get(0));
        printWithRepairs(api, first);
        var others = findings.stream().filter(finding -> !finding.equals(first)).toList();
        if (!others.isEmpty()) {
            FindingTable.of(others).printSection(out(), "Other findings for " + Words.printable(id));
        }
        return true;
    }

    private void printFinding(ApiClient api, Finding finding) throws ClientError, InterruptedException {
        FindingText.print(out(), finding, Instant.now());
        String causeId = finding.causedBy();
        Optional<Finding> cause = causeId == null ? Optional.empty() : api.finding(causeId);
        if (cause.isPresent()) {
            FindingTable.of(List.of(cause.get())).printSection(out(), "Its cause");
            suggest("explain " + cause.get().id(), "the failure behind this one");
        }
        List<Finding> effects = api.findings(Map.of("caused_by", finding.id()));
        if (!effects.isEmpty()) {
            FindingTable.ofEffects(effects).printSection(out(), "Its effects");
        }
    }

    private void printWithRepairs(ApiClient api, Finding finding) throws ClientError, InterruptedException {
        printFinding(api, finding);
        try {
            for (var repair : api.repairs(Map.of("finding", finding.id()))) {
                say("");
                printRepair(repair);
            }
        } catch (ClientError e) {
            say("");
            say("Its repairs could not be read: " + e.getMessage());
        }
    }

    private void printRepair(RepairRecord repair) {
        RepairText.print(out(), repair, Instant.now());
        suggestDecision(repair);
    }

    private void printTrace(RequestTrace trace) {
        Instant now = Instant.now();
        Instant endedAt = trace.endedAt();
        say("Request %s: %s %s"
                .formatted(id, Words.of(trace.operation()), trace.subject().name()));
        Table.indented()
                .field("State", Words.of(trace.state()))
                .field(Phrases.label(trace.subject()), trace.subject().label())
                .field("Step", trace.step())
                .field("Owner", trace.owner())
                .field("Started", Phrases.moment(trace.startedAt(), now))
                .field("Ended", endedAt == null ? null : Phrases.moment(endedAt, now))
                .print(out());
        FindingText.timeline(trace.timeline(), trace.startedAt()).printSection(out(), "Timeline (UTC)");
    }
}
