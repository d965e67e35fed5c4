package org.tiercel.app.trust;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.tiercel.app.CommandRun;
import org.tiercel.bus.spy.Pass;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;

/** Runs {@code tiercel enrol} on a folder of its own. */
record Enrolment(Path folder) {
    CommandRun run(String... arguments) throws IOException {
        Path settings = folder.resolve("tiercel.yaml");
        if (Files.notExists(settings)) {
            Files.writeString(settings, "bus: {urls: 'rabbit://mq/'}\ndata-dir: data\n");
        }
        var common = Stream.of("--config", settings, "--out", folder.resolve("passes"));
        return CommandRun.of("enrol", Stream.concat(common, Stream.of(arguments)));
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
