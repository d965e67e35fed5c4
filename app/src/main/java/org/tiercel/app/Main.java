package org.tiercel.app;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import org.tiercel.app.backup.BackupCommand;
import org.tiercel.app.backup.RestoreCommand;
import org.tiercel.app.check.CheckCommand;
import org.tiercel.app.client.ApproveCommand;
import org.tiercel.app.client.DeadlinesCommand;
import org.tiercel.app.client.ExplainCommand;
import org.tiercel.app.client.FindingsCommand;
import org.tiercel.app.client.LayersCommand;
import org.tiercel.app.client.PauseCommand;
import org.tiercel.app.client.RejectCommand;
import org.tiercel.app.client.RepairsCommand;
import org.tiercel.app.client.ResumeCommand;
import org.tiercel.app.client.SilenceCommand;
import org.tiercel.app.client.StackCommand;
import org.tiercel.app.client.StatusCommand;
import org.tiercel.app.client.TrailCommand;
import org.tiercel.app.demo.DemoCommand;
import org.tiercel.app.drill.DrillCommand;
import org.tiercel.app.preflight.PreflightCommand;
import org.tiercel.app.preflight.RightsCommand;
import org.tiercel.app.replay.ReplayCommand;
import org.tiercel.app.service.RunCommand;
import org.tiercel.app.service.TestWebhooksCommand;
import org.tiercel.app.settings.CheckConfigCommand;
import org.tiercel.app.settings.TokenCommand;
import org.tiercel.app.spot.SpotCommand;
import org.tiercel.app.spy.SpyCommand;
import org.tiercel.app.timeouts.TimeoutsCommand;
import org.tiercel.app.trust.EnrolCommand;
import org.tiercel.core.BadInput;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code tiercel} command. */
@Command(
        name = "tiercel",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        description = "Finds and mends stuck requests in an OpenStack cloud.",
        subcommands = {
            DemoCommand.class,
            CheckCommand.class,
            CheckConfigCommand.class,
            RightsCommand.class,
            PreflightCommand.class,
            RunCommand.class,
            EnrolCommand.class,
            SpyCommand.class,
            ReplayCommand.class,
            TimeoutsCommand.class,
            StatusCommand.class,
            FindingsCommand.class,
            ExplainCommand.class,
            LayersCommand.class,
            DeadlinesCommand.class,
            RepairsCommand.class,
            ApproveCommand.class,
            RejectCommand.class,
            SilenceCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            TrailCommand.class,
            StackCommand.class,
            SpotCommand.class,
            DrillCommand.class,
            TokenCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            TestWebhooksCommand.class,
            CompletionCommand.class
        })
public final class Main {
    private Main() {}

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            // Not by way of Service, which a spy must not load.
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"tiercel " + requireNonNullElse(version, "unreleased")};
        }
    }

    /** A spy stays on its host for good, so it loads no other command. */
    @Command(
            name = "tiercel",
            mixinStandardHelpOptions = true,
            scope = CommandLine.ScopeType.INHERIT,
            versionProvider = Main.Version.class,
            subcommands = SpyCommand.class)
    private static final class SpyAlone {}

    public static CommandLine commandLine() {
        return commandLine(new Main());
    }

    private static CommandLine commandLine(Object root) {
        return new CommandLine(root)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(Main::explainWrongUse)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof BadInput) {
                        Complaints.errorInLines(command.getErr(), failure.getMessage());
                        return Exit.BAD_INPUT;
                    }
                    if (failure instanceof IOException) {
                        Complaints.error(command.getErr(), failure.getMessage());
                        return Exit.UNREACHABLE;
                    }
                    failure.printStackTrace(command.getErr());
                    return Exit.BUG;
                });
    }

    /** The whole help would push the cause off the screen, so it comes only where the choice of a command is missing. */
    private static int explainWrongUse(ParameterException failure, String[] arguments) {
        CommandLine command = failure.getCommandLine();
        var err = command.getErr();
        Complaints.errorInLines(err, failure.getMessage());
        if (!UnmatchedArgumentException.printSuggestions(failure, err)
                && !command.getSubcommands().isEmpty()) {
            command.usage(err);
        } else {
            err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        err.flush();
        return Exit.BAD_INPUT;
    }

    public static void main(String[] arguments) {
        boolean spy = arguments.length > 0 && arguments[0].equals("spy");
        System.exit(commandLine(spy ? new SpyAlone() : new Main()).execute(arguments));
    }
}
