package org.tiercel.app.client;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.tiercel.core.Words;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;

/** Plans and stacks, for a person. */
final class StackText {
    private StackText() {}

    static void print(PrintWriter out, StackPlan plan) {
        var changes = plan.changes().stream()
                .filter(change -> change.action() != StackPlan.Action.KEEP)
                .toList();
        if (changes.isEmpty()) {
            out.println("Nothing in " + plan.stack() + " is made, changed or removed.");
        } else {
            var table = Table.headed("ACTION", "RESOURCE", "TYPE", "PLACE", "WHY");
            changes.forEach(change -> table.row(
                    Words.of(change.action()),
                    change.resource(),
                    change.type(),
                    requireNonNullElse(change.place(), "-"),
                    loss(change) + change.why()));
            table.print(out);
        }
        plan.notes().forEach(note -> out.println(Words.printable(note)));
        out.flush();
    }

    private static String loss(StackPlan.Change change) {
        return !change.losesData()
                ? ""
                : change.type().endsWith("::FloatingIP") ? "ITS ADDRESS IS LOST  " : "ITS DATA IS LOST  ";
    }

    static void print(PrintWriter out, StackView stack) {
        out.println(verdict(stack));
        var resources = Table.indented();
        stack.resources()
                .forEach(resource -> resources.row(
                        resource.name(),
                        resource.type(),
                        Words.of(resource.state()),
                        requireNonNullElse(resource.place(), "-"),
                        requireNonNullElse(resource.id(), "-"),
                        resource.note()));
        resources.printSection(out, "Resources");
        var software = Table.indented();
        stack.components()
                .forEach(component -> software.row(component.id(), Words.of(component.state()), component.note()));
        software.printSection(out, "Software");
        printEnd(out, stack);
    }

    /** What failed scripts wrote, and the outputs. */
    static void printEnd(PrintWriter out, StackView stack) {
        for (var component : stack.components()) {
            var output = Table.indented();
            component.output().lines().forEach(output::row);
            output.printSection(out, "The last output of " + component.id());
        }
        var outputs = Table.indented();
        stack.outputs().forEach(outputs::row);
        outputs.printSection(out, "Outputs");
    }

    static String verdict(StackView stack) {
        return Words.printable("The stack %s %s %s%s"
                .formatted(
                        stack.id(),
                        stack.state() == StackView.State.FAILED || stack.state() == StackView.State.DRIFTED
                                ? "has"
                                : "is",
                        Words.of(stack.state()),
                        stack.note().isEmpty() ? "." : ": " + stack.note()));
    }

    /** A line for each resource and component that has begun. What is ready comes before what may have waited for it. */
    static List<String> progress(StackView stack) {
        return Stream.concat(
                        stack.resources().stream()
                                .filter(resource -> resource.state() != StackView.Resource.Stage.PENDING
                                        || !resource.note().isEmpty())
                                .sorted(Comparator.comparing(
                                        resource -> resource.state() != StackView.Resource.Stage.READY))
                                .map(resource -> line(resource.name(), resource.state(), resource.note())),
                        providersFirst(stack.components()).stream()
                                .filter(component -> component.state() != StackView.Component.Stage.BOOTING)
                                .map(component -> line(component.id(), component.state(), component.note())))
                .toList();
    }

    private static List<StackView.Component> providersFirst(List<StackView.Component> components) {
        var unplaced = new HashMap<String, StackView.Component>();
        components.forEach(component -> unplaced.put(component.id(), component));
        var order = new ArrayList<StackView.Component>();
        components.forEach(component -> place(component.id(), unplaced, order));
        return order;
    }

    private static void place(String id, Map<String, StackView.Component> unplaced, List<StackView.Component> order) {
        var component = unplaced.remove(id);
        if (component != null) {
            component.needs().forEach(need -> need.providers().forEach(provider -> place(provider, unplaced, order)));
            order.add(component);
        }
    }

    private static String line(String name, Enum<?> state, String note) {
        return Words.printable(name + ": " + Words.of(state) + (note.isEmpty() ? "" : " (" + note + ")"));
    }
}
