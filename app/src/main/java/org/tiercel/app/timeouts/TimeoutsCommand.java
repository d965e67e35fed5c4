package org.tiercel.app.timeouts;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Complaints;
import org.tiercel.app.Exit;
import org.tiercel.app.JsonText;
import org.tiercel.core.BadInput;
import org.tiercel.core.Finding;
import org.tiercel.rules.timeouts.Project;
import org.tiercel.rules.timeouts.TimeoutAudit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "timeouts",
        description = "Audit the timeouts in the configuration files of Nova, Cinder and Neutron.",
        footer =
                "%nExits with 1 if a timeout is missing, contradicted or misread, and with 2 if a file cannot be used.")
public final class TimeoutsCommand implements Callable<Integer> {
    private static final int MOST_WARNINGS_SHOWN = 100;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "A file, read with its .d folder, or a folder such as /etc/nova. Each is one host's, and is"
                    + " compared with the others. Join with commas the files that one service reads together.")
    List<String> files = List.of();

    @Option(
            names = "--service",
            paramLabel = "NAME",
            description = "Whose all the files are, where neither name nor contents tell: nova, cinder or neutron.")
    @Nullable
    String service;

    @Option(names = "--json", description = "Print the findings as the HTTP API does, with the settings that agree.")
    boolean json;

    @Spec
    @Nullable
    CommandSpec spec;

    record Block(String file, String text) {}

    record Listing(
            List<Finding> items,
            @Nullable String next,
            List<Block> settings,
            List<String> warnings,
            List<String> notes) {}

    @Override
    public Integer call() throws BadInput {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        ConfigReader.Result read = ConfigReader.read(files, project());
        TimeoutAudit audit = TimeoutAudit.of(read.deployment(), Instant.now());
        List<String> notes = Stream.concat(read.deployment().assumptions().stream(), read.notes().stream())
                .toList();
        if (json) {
            var blocks = new ArrayList<Block>();
            Report.blocks(audit.changes()).forEach((file, text) -> blocks.add(new Block(file, text)));
            out.println(JsonText.of(new Listing(audit.findings(), null, blocks, read.warnings(), notes)));
        } else {
            new Report(out).print(read.deployment(), notes, audit);
        }
        out.flush();
        read.warnings().stream().limit(MOST_WARNINGS_SHOWN).forEach(warning -> Complaints.warning(err, warning));
        if (read.warnings().size() > MOST_WARNINGS_SHOWN) {
            err.println("and " + (read.warnings().size() - MOST_WARNINGS_SHOWN) + " more; --json lists them all");
        }
        err.flush();
        return audit.findings().isEmpty() && read.warnings().isEmpty() ? Exit.SUCCESS : Exit.PROBLEMS;
    }

    private @Nullable Project project() throws BadInput {
        if (service == null) {
            return null;
        }
        return Stream.of(Project.values())
                .filter(project -> project.title().equalsIgnoreCase(service))
                .findFirst()
                .orElseThrow(() -> new BadInput("--service must be nova, cinder or neutron."));
    }
}
