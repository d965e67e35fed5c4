package org.tiercel.app.drill;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.trial.Drill;
import org.tiercel.drill.trial.Journal;
import picocli.CommandLine.Option;

/** A step that changes the cloud. It needs consent, and is undone however the process ends. */
abstract class LiveStep extends Step {
    @Option(
            names = "--consent",
            paramLabel = "CLOUD",
            description = "The cloud's name, in place of typing it when asked.")
    private @Nullable String consent;

    InputStream answers = System.in;

    interface Work {
        void on(Drill drill) throws IOException, CloudException, InterruptedException;
    }

    /** @param harm what it will do to the cloud */
    final void live(DrillSettings settings, String harm, Work work)
            throws BadInput, IOException, CloudException, InterruptedException {
        requireConsent(settings.cloud().name(), harm);
        try (var unused = Deadman.arm(
                        config, dir, () -> comment("Undoing the drill's faults, and deleting its servers"));
                var journal = Journal.open(folder(), settings.cloud().name());
                var drill = new Drill(settings, journal)) {
            comment("Pointing the services at the proxies");
            drill.divert();
            work.on(drill);
            comment("Pointing the services back");
        }
    }

    private void requireConsent(String cloud, String harm) throws BadInput, IOException {
        String typed = consent;
        if (typed == null) {
            err().print(Words.printable(
                    "%s Never do this to a cloud in use. To go on, type its name, %s: ".formatted(harm, cloud)));
            err().flush();
            typed = new BufferedReader(new InputStreamReader(answers, Charset.defaultCharset())).readLine();
        }
        if (typed == null) {
            err().println();
            throw new BadInput("No answer came, so nothing was done. A script gives the name with --consent.");
        }
        if (!typed.strip().equals(cloud)) {
            throw new BadInput("That is not the cloud's name, so nothing was done.");
        }
    }
}
