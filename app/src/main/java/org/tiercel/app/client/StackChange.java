package org.tiercel.app.client;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.tiercel.app.Exit;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.core.stack.StackView;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that changes a stack, and then follows it to its end. */
abstract class StackChange extends ClientCommand {
    private static final Duration POLL = Duration.ofMillis(300);
    private static final Set<StackView.State> UNDER_WAY =
            Set.of(StackView.State.BUILDING, StackView.State.STARTING, StackView.State.DELETING);

    @Parameters(paramLabel = "NAME", description = "The stack.")
    String name = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before data is lost.")
    boolean yes;

    @Option(names = "--no-wait", description = "Return once the change is stored.")
    private boolean noWait;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for its end. Default: ${DEFAULT-VALUE}.")
    private int timeout = 3600;

    @Override
    boolean hasErrorsOfSeveralLines() {
        return true;
    }

    /** With --json, the standard output holds the JSON alone. */
    final PrintWriter commentary() {
        return json ? err() : out();
    }

    final int follow(ApiClient api, StackView changed) throws ClientError, InterruptedException {
        Instant began = Instant.now();
        StackView stack = changed;
        var told = new HashSet<>(StackText.progress(stack));
        while (!noWait && UNDER_WAY.contains(stack.state()) && Instant.now().isBefore(began.plusSeconds(timeout))) {
            Thread.sleep(POLL.toMillis());
            List<String> lines;
            try {
                stack = api.stack(name)
                        .orElse(new StackView(
                                name,
                                stack.revision(),
                                StackView.State.DELETED,
                                "",
                                false,
                                Instant.now(),
                                List.of(),
                                List.of(),
                                Map.of()));
                lines = StackText.progress(stack);
            } catch (ClientError e) {
                if (e.why() != Why.UNREACHABLE) {
                    throw e;
                }
                lines = List.of("Tiercel cannot be asked. It goes on when it is back");
            }
            double seconds = Duration.between(began, Instant.now()).toMillis() / 1000.0;
            lines.stream()
                    .filter(told::add)
                    .forEach(line -> commentary().printf(Locale.ROOT, "%6.1f s  %s%n", seconds, line));
            commentary().flush();
        }
        commentary().println(StackText.verdict(stack));
        StackText.printEnd(commentary(), stack);
        if (json) {
            printJson(stack);
        }
        boolean well = stack.state() == StackView.State.READY || stack.state() == StackView.State.DELETED;
        if (!well) {
            suggest("stack show " + name, "see each resource and component");
        }
        return well || (noWait && UNDER_WAY.contains(stack.state())) ? Exit.SUCCESS : Exit.PROBLEMS;
    }
}
