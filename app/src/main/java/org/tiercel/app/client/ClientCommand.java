package org.tiercel.app.client;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.JsonText;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.web.Page;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the commands that read or steer a running Tiercel share: finding it, JSON, errors, and what to type next. */
abstract class ClientCommand implements Callable<Integer> {
    static final String DEFAULT_URL = "http://127.0.0.1:9474";

    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Where the service listens. Default: TIERCEL_URL, or else " + DEFAULT_URL + ".")
    private @Nullable String url;

    @Option(names = "--json", description = "Print JSON, in the HTTP API's shapes.")
    boolean json;

    @Mixin
    private Login login = new Login();

    private final Table suggestions = Table.indented();

    /** Returns the exit status. */
    abstract int run(ApiClient api) throws ClientError, InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        try {
            int status = run(new ApiClient(connect()));
            if (!json) {
                suggestions.printSection(out(), "Next");
            }
            return status;
        } catch (ClientError e) {
            out().flush();
            err().println("tiercel: " + Words.printable(e.getMessage()));
            return e.exitStatus();
        } finally {
            out().flush();
            err().flush();
        }
    }

    private Connection connect() throws ClientError {
        if (url != null) {
            return new Connection(url, "--url", login);
        }
        String variable = Login.variable("TIERCEL_URL");
        return new Connection(variable.isEmpty() ? DEFAULT_URL : variable, "TIERCEL_URL", login);
    }

    final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    final void say(String line) {
        out().println(Words.printable(line));
    }

    final void warn(String line) {
        err().println("warning: " + Words.printable(line));
    }

    final void printJson(Object value) {
        out().println(JsonText.of(value));
    }

    final void printJsonList(List<?> items) {
        printJson(new Page<>(items, null));
    }

    /** Adds a command, ready to be pasted, to those that end the output. */
    final void suggest(String arguments, String purpose) {
        suggestions.row(
                "tiercel " + arguments + (url == null ? "" : " --url " + url) + login.arguments(), "# " + purpose);
    }

    final void suggestDecision(RepairRecord repair) {
        if (repair.awaitsApproval()) {
            suggest("approve " + repair.id(), "carry out this repair");
            suggest(
                    "reject " + repair.id(),
                    "leave the " + Words.of(repair.subject().type()) + " as it is");
        } else if (repair.canGoOn()) {
            suggest("approve " + repair.id(), "read the cloud again, and let the repair go on");
        }
    }
}
