package org.tiercel.app.drill;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.tiercel.app.Exit;
import org.tiercel.app.client.ApiWitness;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.Folder;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.score.Scorecard;
import org.tiercel.drill.trial.Arm;
import org.tiercel.drill.trial.Result;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run plans, one after another. One that has a result is left out, so the same command resumes.",
        footer = "%nFor the stock cloud, stop or pause Tiercel first.")
final class RunCommand extends LiveStep {
    @Parameters(paramLabel = "PLAN", description = "Files, or folders of them. Default: the drill's plans.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--with-tiercel", description = "Tiercel watches the cloud, and what it finds and does is kept.")
    private boolean withTiercel;

    @Option(names = "--again", description = "Run those that have a result too, and replace it.")
    private boolean again;

    @Mixin
    private Filters filters = new Filters();

    @Mixin
    private ApiWitness tiercel = new ApiWitness();

    @Override
    int take() throws BadInput, IOException, CloudException, InterruptedException {
        DrillSettings settings = settings();
        if (files.isEmpty() && !Files.isDirectory(folder().plans())) {
            throw new BadInput(Words.printable(dir + " holds no plans. First run 'tiercel drill plan'."));
        }
        List<Plan> plans = filters.choose(Folder.plansIn(files.isEmpty() ? List.of(folder().plans()) : files));
        Arm arm = withTiercel ? Arm.TIERCEL : Arm.STOCK;
        var done = folder().resultsOf(arm).stream().map(Result::plan).collect(Collectors.toSet());
        List<Plan> left =
                plans.stream().filter(plan -> again || !done.contains(plan)).toList();
        if (left.isEmpty()) {
            say("Each plan has its result. 'tiercel drill score' shows them, and --again runs them anew.");
            return Exit.SUCCESS;
        }
        if (withTiercel) {
            var unused = tiercel.isCalm(); // A wrong URL shows before the cloud is touched.
        }
        live(
                settings,
                "This crashes, freezes and cuts off the cloud's services, in " + Words.count(left.size(), "plan") + ".",
                drill -> {
                    Instant began = Instant.now();
                    for (int at = 0; at < left.size(); at++) {
                        Plan plan = left.get(at);
                        Duration spent = Duration.between(began, Instant.now());
                        say("[%d/%d%s] %s"
                                .formatted(
                                        plans.size() - left.size() + at + 1,
                                        plans.size(),
                                        at < 3
                                                ? ""
                                                : ", about "
                                                        + Words.of(spent.dividedBy(at)
                                                                .multipliedBy(left.size() - at)) + " left",
                                        plan.describe()));
                        drill.run(plan, withTiercel ? tiercel : null, result -> {
                            folder().save(arm, result);
                            say("  " + Scorecard.outcome(result));
                        });
                    }
                });
        return Exit.SUCCESS;
    }
}
