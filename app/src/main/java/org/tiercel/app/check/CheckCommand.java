package org.tiercel.app.check;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Complaints;
import org.tiercel.app.Exit;
import org.tiercel.app.JsonText;
import org.tiercel.core.BadInput;
import org.tiercel.core.Budget;
import org.tiercel.core.Meters;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.OpenStack;
import org.tiercel.rules.audit.Audit;
import org.tiercel.web.Page;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "List what is wrong in a cloud now. Changes nothing.",
        footer = "%nExits with 1 if it found a problem, and with 3 if it found none but could not see everything.")
public final class CheckCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final int CALLS_PER_SECOND = 20;

    @Option(
            names = "--os-cloud",
            paramLabel = "NAME",
            description = "A cloud in clouds.yaml. Without it: OS_CLOUD, or the other OS_* variables.")
    @Nullable
    String cloudName;

    @Option(names = "--json", description = "Print the findings as the HTTP API does.")
    boolean json;

    @Spec
    @Nullable
    CommandSpec spec;

    Map<String, String> environment = System.getenv();
    Duration grace = Audit.GRACE;

    @Override
    public Integer call() throws BadInput, InterruptedException {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        var config = CloudConfig.load(cloudName, environment);
        var cloud = new OpenStack(config, TIMEOUT, new Budget(CALLS_PER_SECOND, Duration.ofSeconds(1)), Meters.NONE);
        Checkup.Result result;
        try (var progress = new Progress(err, CommandLine.Help.Ansi.AUTO.enabled())) {
            // Once, so that a wrong password is not tried again for each listing.
            progress.accept("identity: " + cloud.describe("identity"));
            result = new Checkup(cloud.examiner(), cloud, progress, grace).run();
        } catch (CloudException e) {
            Complaints.error(err, e.getMessage());
            return e.isLoginRefused() ? Exit.BAD_INPUT : Exit.UNREACHABLE;
        }
        if (json) {
            var all = new ArrayList<>(result.findings());
            result.gaps()
                    .forEach(gap -> all.add(AsFinding.of(gap, result.inventory().at())));
            out.println(JsonText.of(new Page<>(all, null)));
        } else {
            Report.print(out, result);
        }
        out.flush();
        if (!result.findings().isEmpty()) {
            return Exit.PROBLEMS;
        }
        return result.gaps().isEmpty() ? Exit.SUCCESS : Exit.UNREACHABLE;
    }
}
