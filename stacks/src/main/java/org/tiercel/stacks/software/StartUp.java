package org.tiercel.stacks.software;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.StackView.Component.Stage;
import org.tiercel.stacks.template.Component;
import org.tiercel.stacks.template.SoftwareGraph;

/** Where a stack's software stands, worked out from what its components said and what became of their servers. Pure. */
public final class StartUp {
    /**
     * @param readyAt null while it is being built
     * @param death why it cannot run software; null while it may
     */
    public record Server(
            @Nullable Instant readyAt, @Nullable String death) {}

    private final SoftwareGraph graph;
    private final Function<String, Optional<Progress>> progress;
    private final Map<String, Stage> stages = new HashMap<>();
    private final Map<String, String> failures = new HashMap<>();

    /** @param progress by a component's id */
    public StartUp(
            SoftwareGraph graph,
            Function<String, Optional<Progress>> progress,
            Function<String, Server> servers,
            Instant now) {
        this.graph = graph;
        this.progress = progress;
        graph.components().forEach((id, component) -> {
            var failure = failure(component, progress.apply(id), servers.apply(SoftwareGraph.serverOf(id)), now);
            failure.ifPresent(why -> failures.put(id, why));
            stages.put(
                    id,
                    failure.isPresent()
                            ? Stage.FAILED
                            : progress.apply(id).map(Progress::state).orElse(Stage.BOOTING));
        });
        for (boolean spreading = true; spreading; ) {
            spreading = false;
            for (var entry : graph.components().entrySet()) {
                Stage stage = stage(entry.getKey());
                if ((stage == Stage.BOOTING || stage == Stage.WAITING)
                        && !graph.canHave(entry.getValue(), provider -> !isLost(provider))) {
                    stages.put(entry.getKey(), Stage.BLOCKED);
                    spreading = true;
                }
            }
        }
    }

    private static Optional<String> failure(Component component, Optional<Progress> said, Server server, Instant now) {
        Stage stage = said.map(Progress::state).orElse(Stage.BOOTING);
        if (stage == Stage.FAILED) {
            return said.map(Progress::why);
        }
        if (server.death() != null) {
            return Optional.of(server.death());
        }
        Duration timeout = Duration.ofSeconds(component.timeoutSeconds());
        // One that waits is not at fault.
        Instant since =
                stage == Stage.RUNNING ? said.orElseThrow().since() : stage == Stage.BOOTING ? server.readyAt() : null;
        if (since == null || !now.isAfter(since.plus(timeout))) {
            return Optional.empty();
        }
        return Optional.of(
                stage == Stage.RUNNING
                        ? "its script has run for over " + Words.of(timeout)
                        : "its server has not called the gateway within " + Words.of(timeout));
    }

    private Stage stage(String id) {
        return requireNonNull(stages.get(id));
    }

    private boolean isLost(String id) {
        return stage(id) == Stage.FAILED || stage(id) == Stage.BLOCKED;
    }

    /** Whether every script has run to its end once. What becomes of a server after that is no part of the start-up. */
    public boolean isOver() {
        return graph.components().keySet().stream().allMatch(this::hasRun);
    }

    public boolean hasBegun() {
        return graph.components().keySet().stream()
                .anyMatch(id -> progress.apply(id).isPresent());
    }

    private boolean hasRun(String id) {
        return progress.apply(id).filter(said -> said.state() == Stage.DONE).isPresent();
    }

    /** The components whose failure keeps the start-up from ending. */
    public List<String> culprits() {
        return graph.components().keySet().stream()
                .filter(id -> stage(id) == Stage.FAILED
                        && (!hasRun(id) || !victims(id).isEmpty()))
                .toList();
    }

    /** Those that it blocks, the nearest first. */
    public List<String> victims(String culprit) {
        var reached = new ArrayList<>(List.of(culprit));
        for (int next = 0; next < reached.size(); next++) {
            List<String> values =
                    requireNonNull(graph.components().get(reached.get(next))).provides();
            graph.components().forEach((id, component) -> {
                if (stage(id) == Stage.BLOCKED
                        && !reached.contains(id)
                        && !Collections.disjoint(component.needs().keySet(), values)) {
                    reached.add(id);
                }
            });
        }
        return reached.subList(1, reached.size());
    }

    /** A line for each provider that has it, once they are enough. */
    public Optional<String> value(String id, String value) {
        var need = need(requireNonNull(graph.components().get(id)), value);
        return need.ready().size() < need.count()
                ? Optional.empty()
                : Optional.of(need.ready().stream()
                        .map(provider ->
                                progress.apply(provider).orElseThrow().values().getOrDefault(value, ""))
                        .collect(Collectors.joining("\n")));
    }

    /** The values that their providers call secret. */
    public List<String> secrets() {
        return graph.components().entrySet().stream()
                .flatMap(entry -> progress.apply(entry.getKey()).stream()
                        .flatMap(said -> entry.getValue().secrets().stream()
                                .flatMap(name -> Stream.ofNullable(said.values().get(name)))))
                .toList();
    }

    /** Whether a secret that it needs has been taken back, or not yet given. */
    public boolean lacksASecret(String id) {
        return requireNonNull(graph.components().get(id)).needs().keySet().stream()
                .anyMatch(value -> graph.providers(value).stream()
                        .anyMatch(provider -> requireNonNull(graph.components().get(provider))
                                        .secrets()
                                        .contains(value)
                                && !hasRun(provider)));
    }

    public StackView.Component view(String id, UnaryOperator<String> redact) {
        Component component = requireNonNull(graph.components().get(id));
        var needs = component.needs().keySet().stream()
                .map(value -> need(component, value))
                .toList();
        String waits = needs.stream()
                .filter(need -> need.ready().size() < need.count())
                .map(need -> need.value() + " from "
                        + Words.shorten(
                                need.providers().stream()
                                        .filter(provider -> !need.ready().contains(provider))
                                        .collect(Collectors.joining(", ")),
                                200))
                .collect(Collectors.joining("; "));
        String note = switch (stage(id)) {
            case FAILED -> redact.apply(requireNonNull(failures.get(id)));
            case WAITING, BLOCKED -> waits.isEmpty() ? "" : "waits for " + waits;
            case BOOTING, RUNNING, DONE -> "";
        };
        return new StackView.Component(
                id,
                stage(id),
                note,
                needs,
                component.provides(),
                redact.apply(progress.apply(id).map(Progress::output).orElse("")));
    }

    private StackView.Need need(Component component, String value) {
        return new StackView.Need(
                value,
                graph.count(component, value),
                graph.providers(value),
                graph.providers(value).stream()
                        .filter(provider -> stage(provider) == Stage.DONE)
                        .toList());
    }
}
