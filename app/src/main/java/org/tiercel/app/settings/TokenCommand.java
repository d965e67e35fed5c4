package org.tiercel.app.settings;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.JsonText;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.web.Access;
import org.tiercel.web.Role;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "token",
        description = "Make a token for the console and the API, and print its entry for http.tokens. Changes no file.")
public final class TokenCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "Its holder, as the audit trail will show it.")
    String name = "";

    @Option(names = "--role", paramLabel = "ROLE", description = "viewer or operator. Default: viewer.")
    String role = "viewer";

    @Option(names = "--json", description = "Print name, role, sha256 and token as JSON.")
    boolean json;

    @Spec
    @Nullable
    CommandSpec spec;

    private record Made(String name, Role role, String sha256, String token) {}

    @Override
    public Integer call() throws BadInput {
        String secret = "tiercel_" + Access.newSecret();
        var made = new Made(
                checked("NAME", name, HttpSettings::tokenName),
                checked("--role", role, text -> Values.constant(text, Role.class)),
                Access.sha256(secret),
                secret);
        var out = requireNonNull(spec).commandLine().getOut();
        out.println(
                json ? JsonText.of(made) : """
                # Add this entry under http.tokens in tiercel.yaml, and restart Tiercel.
                http:
                  tokens:
                    - name: "%s"
                      role: %s
                      sha256: %s

                # Give this to its holder. It is kept nowhere, and cannot be shown again.
                #   export TIERCEL_TOKEN=%s""".formatted(made.name(), Words.of(made.role()), made.sha256(), secret));
        out.flush();
        return Exit.SUCCESS;
    }

    private static <T> T checked(String what, String text, Section.Parser<T> parser) throws BadInput {
        try {
            return parser.parse(text);
        } catch (BadInput e) {
            throw new BadInput(what + " " + e.getMessage());
        }
    }
}
