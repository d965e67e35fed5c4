package org.tiercel.app.client;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.core.Words;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;
import org.tiercel.web.Page;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "stack",
        description = "Place, build and remove the stacks that templates describe.",
        subcommands = {
            StackCommand.Plan.class,
            StackCommand.Up.class,
            StackCommand.Show.class,
            StackCommand.Down.class,
            StackCommand.Compile.class
        })
public final class StackCommand {
    private abstract static class Reading extends ClientCommand {
        @Mixin
        TemplateOptions template = new TemplateOptions();

        @Override
        boolean hasErrorsOfSeveralLines() {
            return true;
        }
    }

    @Command(name = "plan", description = "Show what 'up' would do. Changes nothing.")
    static final class Plan extends Reading {
        @Parameters(paramLabel = "NAME", description = "The stack.")
        private String name = "";

        @Override
        int run(ApiClient api) throws ClientError, InterruptedException {
            StackPlan plan = api.plan(name, template.read());
            if (json) {
                printJson(plan);
            } else {
                StackText.print(out(), plan);
            }
            return Exit.SUCCESS;
        }
    }

    @Command(
            name = "up",
            description = "Create or revise a stack, and wait until its software has started.",
            footer = "%nExits with 1 if it fails, or has not ended in time.")
    static final class Up extends StackChange {
        @Mixin
        private TemplateOptions template = new TemplateOptions();

        @Override
        int run(ApiClient api) throws ClientError, InterruptedException {
            var source = template.read();
            StackPlan plan = api.plan(name, source);
            StackText.print(commentary(), plan);
            var losses = plan.changes().stream()
                    .filter(StackPlan.Change::losesData)
                    .map(StackPlan.Change::resource)
                    .toList();
            if (!yes && !losses.isEmpty()) {
                confirm(System.in, "This DELETES " + String.join(", ", losses) + ", for good.", "changed");
            }
            return follow(api, api.up(name, source, losses));
        }
    }

    @Command(
            name = "down",
            description = "Delete what a stack has made. Of one that was compiled, only end its guests' tokens.")
    static final class Down extends StackChange {
        @Override
        int run(ApiClient api) throws ClientError, InterruptedException {
            StackView stack = existing(api, name);
            if (!yes) {
                confirm(System.in, warning(stack), "deleted");
            }
            return follow(api, api.down(name));
        }

        private String warning(StackView stack) {
            if (stack.byHeat()) {
                return "This ends the tokens of " + name + ", whose servers stay with Heat.";
            }
            String what = Words.count(stack.resources().size(), "resource") + " of " + name;
            return stack.note().equals(StackView.HELD)
                    ? "This forgets the " + what
                            + ", which stay in the cloud. 'tiercel stack show' lists them until then."
                    : "This DELETES the " + what + ", and their data.";
        }
    }

    @Command(
            name = "show",
            description = "Show a stack, or list them all.",
            footer = "%nExits with 1 if one has failed or drifted.")
    static final class Show extends ClientCommand {
        @Parameters(arity = "0..1", paramLabel = "NAME", description = "The stack.")
        private @Nullable String name;

        @Override
        int run(ApiClient api) throws ClientError, InterruptedException {
            List<StackView> stacks = name == null ? api.stacks() : List.of(existing(api, name));
            if (json) {
                printJson(name == null ? new Page<>(stacks, null) : stacks.get(0));
            } else if (name != null) {
                StackText.print(out(), stacks.get(0));
            } else if (stacks.isEmpty()) {
                say("No stacks.");
            } else {
                var table = Table.headed("NAME", "STATE", "REVISION", "RESOURCES", "NOTE");
                stacks.forEach(stack -> table.row(
                        stack.id(),
                        Words.of(stack.state()),
                        String.valueOf(stack.revision()),
                        stack.byHeat()
                                ? "Heat's"
                                : String.valueOf(stack.resources().size()),
                        stack.note()));
                table.print(out());
            }
            return stacks.stream()
                            .anyMatch(stack ->
                                    stack.state() == StackView.State.FAILED || stack.state() == StackView.State.DRIFTED)
                    ? Exit.PROBLEMS
                    : Exit.SUCCESS;
        }
    }

    @Command(
            name = "compile",
            description = "Print a plain template for Heat, with the hosts chosen and the software in user data.",
            footer = "%nIt holds tokens and every parameter's value, and is for one Heat stack.")
    static final class Compile extends Reading {
        @Parameters(
                arity = "0..1",
                paramLabel = "NAME",
                description = "Under which Tiercel coordinates its software. Default: the file's name.")
        private @Nullable String name;

        @Override
        int run(ApiClient api) throws ClientError, InterruptedException {
            String ofFile = String.valueOf(template.file.getFileName())
                    .replaceFirst("\\.[^.]*$", "")
                    .replaceAll("[^\\w-]", "-");
            out().print(api.compile(requireNonNullElse(name, ofFile), template.read()));
            return Exit.SUCCESS;
        }
    }

    private static StackView existing(ApiClient api, String name) throws ClientError, InterruptedException {
        return api.stack(name)
                .orElseThrow(() -> new ClientError(
                        Why.NOT_FOUND,
                        "there is no stack '" + Words.printable(Words.shorten(name, 80))
                                + "'. 'tiercel stack show' lists them."));
    }
}
