package org.tiercel.app.replay;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Complaints;
import org.tiercel.app.Exit;
import org.tiercel.app.JsonText;
import org.tiercel.app.client.FindingText;
import org.tiercel.app.service.Parts;
import org.tiercel.app.service.Wiring;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.core.BadInput;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.ingest.Recording;
import org.tiercel.rules.Limits;
import org.tiercel.streams.Replay;
import org.tiercel.web.Page;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "replay",
        description = "Run recorded messages through the detectors, and print the findings.",
        footer = "%nExits with 1 if a finding is still open, and with 2 if a line could not be read.")
public final class ReplayCommand implements Callable<Integer> {
    private static final int MOST_PROBLEMS_SHOWN = 20;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "JSON Lines, gzipped or not. Several files form one timeline.")
    List<Path> files = List.of();

    @Option(names = "--json", description = "Print the findings as the HTTP API does.")
    boolean json;

    @Option(names = "--config", paramLabel = "FILE", description = "Take the deadlines from these settings.")
    @Nullable
    Path config;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws BadInput, IOException {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        Limits limits = config == null ? Limits.DEFAULT : new Wiring(SettingsReader.read(config)).limits();
        var recording = Recording.read(files);
        var problems = recording.problems();
        problems.stream().limit(MOST_PROBLEMS_SHOWN).forEach(problem -> Complaints.error(err, problem));
        if (problems.size() > MOST_PROBLEMS_SHOWN) {
            err.println("and " + (problems.size() - MOST_PROBLEMS_SHOWN) + " more");
        }
        if (!problems.isEmpty() && recording.messages() == 0) {
            return Exit.BAD_INPUT;
        }
        if (!problems.isEmpty()) {
            Complaints.warning(err, "the findings rest on the other lines alone, and may be wrong for want of these.");
        }
        if (recording.messages() == 0) {
            Complaints.warning(err, "the recording is empty.");
        }

        List<Finding> findings;
        try (var parts = new Parts()) {
            findings = Replay.findings(recording.events(), limits, parts.temporaryFolder());
        }
        long open = findings.stream().filter(Finding::isOpen).count();
        if (json) {
            out.println(JsonText.of(new Page<>(findings, null)));
        } else {
            for (Finding finding : findings) {
                FindingText.print(out, finding);
                out.println();
            }
            out.printf(
                    "%s: %s open, %d resolved.%n",
                    Words.count(recording.messages(), "message"), Words.count(open, "finding"), findings.size() - open);
        }
        out.flush();
        return !problems.isEmpty() ? Exit.BAD_INPUT : open > 0 ? Exit.PROBLEMS : Exit.SUCCESS;
    }
}
