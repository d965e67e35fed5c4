package org.tiercel.app.client;

import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.tiercel.app.Exit;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Choices;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.State;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "approve",
        mixinStandardHelpOptions = true,
        description = "Let a proposed repair run, or a failed one go on, and wait for its end.",
        footer = "%nExits with 1 if the repair fails, is skipped, or has not ended in time.")
public final class ApproveCommand extends ClientCommand {
    private static final Duration POLL = Duration.ofMillis(250);

    @Parameters(paramLabel = "ID", description = "The repair.")
    private String id = "";

    @Option(
            names = {"-y", "--yes"},
            description =
                    "Do not ask before a repair that deletes or evacuates a server, cuts power or restarts a service.")
    private boolean yes;

    @Option(names = "--no-wait", description = "Return once the repair is approved.")
    private boolean noWait;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for the repair's end. Default: ${DEFAULT-VALUE}.")
    private int timeout = 120;

    private final InputStream answers;

    public ApproveCommand() {
        this(System.in);
    }

    ApproveCommand(InputStream answers) {
        this.answers = answers;
    }

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        if (timeout < 1) {
            throw new ClientError(Why.WRONG_USE, "--timeout must be 1 or more; --no-wait does not wait at all.");
        }
        RepairRecord repair = api.existingRepair(id);
        if (repair.state() != State.PROPOSED && !repair.canGoOn()) {
            throw new ClientError(
                    Why.WRONG_USE,
                    "repair %s is %s; only a proposed one, or a failed one with calls left, can be approved."
                            .formatted(id, Words.of(repair.state())));
        }
        RepairText.print(commentary(), repair, Instant.now());
        commentary().println();
        commentary().flush();
        Optional<String> harm = Optional.ofNullable(Choices.of(repair).warning());
        if (!yes && harm.isPresent()) {
            confirm(answers, harm.get(), "approved");
        }
        RepairRecord approved = api.approve(repair);
        if (noWait) {
            suggest("explain " + id, "see how it went");
            return conclude(approved, "Approved.", Exit.SUCCESS);
        }
        try {
            return follow(api, approved);
        } catch (ClientError e) {
            throw new ClientError(e.why(), id + " is approved, but its end is not known: " + e.getMessage());
        }
    }

    /** With --json, the standard output holds the JSON alone. */
    private PrintWriter commentary() {
        return json ? err() : out();
    }

    private int follow(ApiClient api, RepairRecord approved) throws ClientError, InterruptedException {
        Instant deadline = Instant.now().plusSeconds(timeout);
        RepairRecord repair = approved;
        for (boolean first = true; !hasEnded(repair); first = false) {
            if (repair.state() != State.RUNNING && StatusCommand.isPaused(api.status())) {
                suggest("resume", "let repairs run again");
                return conclude(
                        repair,
                        "Approved. Repairs are paused, so it will not start until they are resumed.",
                        Exit.SUCCESS);
            }
            if (Instant.now().isAfter(deadline)) {
                suggest("explain " + id, "see how it goes on");
                return conclude(
                        repair,
                        "It has not ended after " + timeout + " s, and goes on. " + repair.note(),
                        Exit.PROBLEMS);
            }
            if (first) {
                commentary()
                        .println("Approved. Waiting up to " + timeout
                                + " s for it to end; Ctrl-C stops only the waiting.");
                commentary().flush();
            }
            Thread.sleep(POLL.toMillis());
            repair = api.existingRepair(id);
        }
        boolean verified = repair.state() == State.VERIFIED;
        if (!verified) {
            suggest("explain " + id, "see which calls were made");
        }
        return conclude(
                repair,
                "Repair " + Words.of(repair.state()) + ": " + repair.note(),
                verified ? Exit.SUCCESS : Exit.PROBLEMS);
    }

    private static boolean hasEnded(RepairRecord repair) {
        return repair.state() != State.PROPOSED && repair.state() != State.RUNNING;
    }

    private int conclude(RepairRecord repair, String verdict, int status) {
        commentary().println(Words.printable(verdict.strip()));
        if (json) {
            printJson(repair);
        }
        return status;
    }
}
