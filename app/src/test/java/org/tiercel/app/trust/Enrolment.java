package org.tiercel.app.trust;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.tiercel.app.Main;
import org.tiercel.bus.spy.Pass;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;

/** Runs {@code tiercel enrol} on a folder of its own. */
record Enrolment(Path folder) {
    record Result(int status, String out, String err) {}

    Result run(String... arguments) throws IOException {
        Path settings = folder.resolve("tiercel.yaml");
        if (Files.notExists(settings)) {
            Files.writeString(settings, "bus: {urls: 'rabbit://mq/'}\ndata-dir: data\n");
        }
        var out = new StringWriter();
        var err = new StringWriter();
        var common = Stream.of(
                "enrol",
                "--config",
                settings.toString(),
                "--out",
                folder.resolve("passes").toString());
        int status = Main.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(common, Stream.of(arguments)).toArray(String[]::new));
        return new Result(status, out.toString(), err.toString());
    }

    Path file(String host) {
        return folder.resolve("passes/" + host + ".pass");
    }

    Pass pass(String host) throws BadInput {
        return Pass.read(file(host));
    }

    TrustFolder trust() throws BadInput {
        return TrustFolder.read(folder.resolve("data/trust"));
    }
}
