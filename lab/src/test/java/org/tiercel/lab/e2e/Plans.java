package org.tiercel.lab.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.tiercel.core.Ids;

/** A drill's plans, as a person would write them. */
final class Plans {
    private Plans() {}

    /** @param message its sender, proxy, kind, label and receiver, between bars */
    static void write(Path folder, String request, String fault, int seconds, String message) throws IOException {
        String name = Ids.of(request + "-" + fault, message) + ".json";
        Files.writeString(
                Files.createDirectories(folder.resolve("drill-data/plans")).resolve(name),
                """
                {"request": "%s", "fault": "%s", "seconds": %d,
                """.formatted(request, fault, seconds) + """
                         "place": {"sender": "%s", "via": "%s", "kind": "%s", "label": "%s", "nth": 1}, "receiver": "%s"}
                        """.formatted((Object[]) message.split("\\|", -1)));
    }
}
