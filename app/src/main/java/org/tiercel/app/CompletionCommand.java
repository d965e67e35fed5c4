package org.tiercel.app;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print the script that completes commands and options in bash and zsh.",
        footer = "%nTo use it now: source <(tiercel completion)")
final class CompletionCommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() {
        var command = requireNonNull(spec).commandLine();
        command.getOut().print(AutoComplete.bash("tiercel", command.getParent()));
        command.getOut().flush();
        return Exit.SUCCESS;
    }
}
