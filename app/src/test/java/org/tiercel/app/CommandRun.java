package org.tiercel.app;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** What one run of the command line did, in this process. */
public record CommandRun(int status, String out, String err) {
    public static CommandRun of(String command, Stream<?> arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of(command), arguments.map(String::valueOf))
                        .toArray(String[]::new));
        return new CommandRun(status, out.toString(), err.toString());
    }
}
