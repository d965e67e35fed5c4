package org.tiercel.stacks;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.StackView.Resource.Stage;
import org.tiercel.stacks.drivers.Driver;
import org.tiercel.stacks.placement.Seat;
import org.tiercel.stacks.software.StartUp;
import org.tiercel.stacks.template.Constraint;
import org.tiercel.stacks.template.Deferred;
import org.tiercel.stacks.template.Functions;
import org.tiercel.stacks.template.Kind;
import org.tiercel.stacks.template.Part;
import org.tiercel.stacks.template.SoftwareGraph;

/** One stack at one moment, as people are shown it. Nothing here repeats a hidden parameter or a secret value. */
final class Standing {

    final Revision revision;

    /** Whether it is left alone, since the stores disagree. */
    final boolean held;

    final StartUp startUp;
    final List<StackView.Resource> resources = new ArrayList<>();
    private final Observed observed;
    private final Redactor redactor;

    Standing(Revision revision, Observed observed, Orchestrator orchestrator, boolean held, Instant now) {
        this.held = held;
        this.revision = revision;
        this.observed = observed;
        startUp = observed.startUp(revision, now);
        redactor = new Redactor(revision, startUp);
        for (Part part : revision.template().parts()) {
            if (revision.aim() != Revision.Aim.BY_HEAT || part.kind() == Kind.SERVER) {
                resources.add(resource(part, orchestrator));
            }
        }
        var wanted = Set.copyOf(revision.marks().values());
        observed.of(revision.stack()).stream()
                .filter(made -> !wanted.contains(made.mark()))
                .sorted(Comparator.comparing(Made::name))
                .forEach(made -> resources.add(unwanted(made, orchestrator)));
        if (!held
                && now.isAfter(revision.at().plus(Builder.PATIENCE))
                && in(Stage.FAILED).isEmpty()
                && revision.aim() != Revision.Aim.BY_HEAT) {
            resources.replaceAll(Standing::overdue);
        }
    }

    private StackView.Resource unwanted(Made made, Orchestrator orchestrator) {
        if (held) {
            return resource(made, Stage.DRIFTED, "Kafka's revision does not have it");
        }
        return made.hasFailedIn(revision)
                ? resource(made, Stage.FAILED, made.note())
                : resource(
                        made, Stage.DELETING, orchestrator.obstacle(made.mark()).orElse(""));
    }

    /** It is still tried, and recovers by itself if it can. One that only waits for another is not at fault. */
    private static StackView.Resource overdue(StackView.Resource resource) {
        boolean late = resource.state() == Stage.CREATING
                || resource.state() == Stage.DELETING
                || (resource.state() == Stage.PENDING && !resource.note().isEmpty());
        return !late
                ? resource
                : new StackView.Resource(
                        resource.name(),
                        resource.type(),
                        Stage.FAILED,
                        resource.id(),
                        resource.place(),
                        "it is still %s after %s. %s"
                                .formatted(Words.of(resource.state()), Words.of(Builder.PATIENCE), resource.note())
                                .strip());
    }

    private StackView.Resource resource(Part part, Orchestrator orchestrator) {
        String obstacle = orchestrator.obstacle(revision.mark(part.name())).orElse("");
        Made made = observed.of(revision, part.name()).orElse(null);
        if (made == null) {
            Seat seat = revision.seats().get(part.name());
            return new StackView.Resource(
                    part.name(),
                    part.type(),
                    Stage.PENDING,
                    null,
                    seat == null ? null : seat.site(),
                    redactor.redact(obstacle));
        }
        if (made.stage() == Made.Stage.STILLBORN || made.hasFailedIn(revision)) {
            return resource(made, Stage.FAILED, made.note());
        }
        if (revision.aim() == Revision.Aim.BY_HEAT) {
            return resource(made, made.isMissing() ? Stage.PENDING : Stage.READY, "");
        }
        if (!orchestrator.isWhole(revision, part)) {
            return resource(made, Stage.CREATING, obstacle);
        }
        return drift(made)
                .map(how -> resource(made, Stage.DRIFTED, how))
                .orElseGet(() -> resource(made, Stage.READY, ""));
    }

    private StackView.Resource resource(Made made, Stage stage, String note) {
        return new StackView.Resource(made.name(), made.type(), stage, made.id(), made.site(), redactor.redact(note));
    }

    /** A server that someone stopped has not drifted, nor one that was moved to where its constraints still hold. */
    private Optional<String> drift(Made made) {
        var sight = made.sight();
        if (sight == null) {
            return Optional.of("it is gone");
        }
        if (sight.stage() == Driver.Sight.Stage.FAILED || sight.isSetAside()) {
            return Optional.of("it is " + sight.status());
        }
        Seat seat = revision.seats().get(made.name());
        if (seat == null || sight.site() == null || seat.site().equals(sight.site())) {
            return Optional.empty();
        }
        return revision.template().constraints().stream()
                .filter(constraint ->
                        !constraint.soft() && constraint.members().contains(made.name()) && isBroken(constraint))
                .findFirst()
                .map(constraint ->
                        "it has moved to %s, against the constraint %s".formatted(sight.site(), constraint.name()));
    }

    /** Only hosts and zones show on the resources themselves. */
    private boolean isBroken(Constraint constraint) {
        List<String> labels = constraint.members().stream()
                .flatMap(name -> observed.of(revision, name).stream())
                .flatMap(made -> label(made, constraint.level()).stream())
                .toList();
        long distinct = labels.stream().distinct().count();
        return constraint.together() ? distinct > 1 : distinct < labels.size();
    }

    private Optional<String> label(Made made, String level) {
        var sight = made.sight();
        String site = made.site();
        if (sight == null || site == null || !level.matches("host|zone")) {
            return Optional.empty();
        }
        if (level.equals("zone")) {
            return Optional.of(sight.attributes()
                    .path(made.kind() == Kind.SERVER ? "AvailabilityZone" : "availability_zone")
                    .asText());
        }
        // A hypervisor may be named otherwise than its host.
        return revision.seats().values().stream()
                .filter(seat -> seat.site().equals(site))
                .map(Seat::host)
                .findAny()
                .or(() -> Optional.of(site.replaceFirst("@.*", "")));
    }

    List<StackView.Resource> in(Stage stage) {
        return resources.stream().filter(resource -> resource.state() == stage).toList();
    }

    boolean isMissing(StackView.Resource resource) {
        return observed.of(revision, resource.name()).filter(Made::isMissing).isPresent();
    }

    StackView.Component component(String id) {
        return startUp.view(id, redactor::redact);
    }

    StackView view() {
        var components = new SoftwareGraph(revision.template().parts())
                .components().keySet().stream().map(this::component).toList();
        String note = Stream.of(
                        in(Stage.FAILED).stream().map(resource -> resource.name() + ": " + resource.note()),
                        startUp.culprits().stream()
                                .map(id -> id + ": " + component(id).note()),
                        in(Stage.DRIFTED).stream().map(resource -> resource.name() + ": " + resource.note()))
                .flatMap(Function.identity())
                .findFirst()
                .orElse("");
        return new StackView(
                revision.stack(),
                revision.number(),
                state(),
                held ? StackView.HELD : note,
                revision.aim() == Revision.Aim.BY_HEAT,
                revision.at(),
                resources,
                components,
                outputs());
    }

    private StackView.State state() {
        if (held || !in(Stage.FAILED).isEmpty() || !startUp.culprits().isEmpty()) {
            return StackView.State.FAILED;
        }
        if (revision.aim() == Revision.Aim.DOWN) {
            return resources.isEmpty() ? StackView.State.DELETED : StackView.State.DELETING;
        }
        if (revision.aim() == Revision.Aim.BY_HEAT
                ? awaitsHeat()
                : in(Stage.READY).size() + in(Stage.DRIFTED).size() < resources.size()) {
            return StackView.State.BUILDING;
        }
        if (!in(Stage.DRIFTED).isEmpty()) {
            return StackView.State.DRIFTED;
        }
        return startUp.isOver() ? StackView.State.READY : StackView.State.STARTING;
    }

    private boolean awaitsHeat() {
        var pending = in(Stage.PENDING).stream().map(StackView.Resource::name).collect(Collectors.toSet());
        return revision.template().parts().stream()
                .anyMatch(part -> !part.isAmazons() && pending.contains(part.name()));
    }

    private Map<String, String> outputs() {
        var outputs = new LinkedHashMap<String, String>();
        revision.template().outputs().forEachEntry((name, value) -> {
            if (revision.aim() == Revision.Aim.UP
                    && in(Stage.READY).stream()
                            .map(StackView.Resource::name)
                            .toList()
                            .containsAll(Deferred.references(value))) {
                try {
                    outputs.put(
                            name,
                            redactor.redact(Functions.text(Deferred.resolve(
                                    value, (resource, attribute) -> observed.value(revision, resource, attribute)))));
                } catch (BadInput e) {
                    outputs.put(name, redactor.redact("unknown: " + e.getMessage()));
                }
            }
        });
        return outputs;
    }
}
