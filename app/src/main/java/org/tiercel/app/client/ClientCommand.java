package org.tiercel.app.client;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Complaints;
import org.tiercel.app.JsonText;
import org.tiercel.app.client.ClientError.Why;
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
            int status = run(new ApiClient(connect(url, login)));
            if (!json) {
                suggestions.printSection(out(), "Next");
            }
            return status;
        } catch (ClientError e) {
            out().flush();
            if (hasErrorsOfSeveralLines()) {
                Complaints.errorInLines(err(), e.getMessage());
            } else {
                Complaints.error(err(), e.getMessage());
            }
            return e.exitStatus();
        } finally {
            out().flush();
            err().flush();
        }
    }

    boolean hasErrorsOfSeveralLines() {
        return false;
    }

    static Connection connect(@Nullable String url, Login login) throws ClientError {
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
        Complaints.warning(err(), line);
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

    /** @param done what a yes leads to, such as {@code approved} */
    final void confirm(InputStream answers, String harm, String done) throws ClientError {
        err().print(Words.printable(harm + " Go on? [y/N] "));
        err().flush();
        String answer;
        try {
            answer = new BufferedReader(new InputStreamReader(answers, Charset.defaultCharset())).readLine();
        } catch (IOException e) {
            answer = null;
        }
        if (answer == null) {
            err().println();
            throw new ClientError(
                    Why.WRONG_USE, "no answer came, so nothing was " + done + ". Add --yes to go on unasked.");
        }
        if (!answer.strip().matches("(?i)y|yes")) {
            throw new ClientError(Why.WRONG_USE, "the answer was not yes, so nothing was " + done + ".");
        }
    }
}
