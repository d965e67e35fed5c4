package org.tiercel.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.Guests;
import org.tiercel.core.stack.StackView.Component.Stage;
import org.tiercel.stacks.software.Progress;
import org.tiercel.stacks.template.Component;
import org.tiercel.stacks.template.SoftwareGraph;

/** Answers guests. Each may speak only for its own server's components, and read only what those need. */
record Gateway(TopologyLog log, Observed observed, Passes passes, BooleanSupplier isReady, InstantSource clock)
        implements Guests {
    private static final int LONGEST_VALUE = 16 << 10;
    private static final int LONGEST_OUTPUT = 2000;

    private record Speaker(Revision revision, String id, Component component) {}

    @Override
    public void join(String token, String component) throws Refusal {
        note(speaker(token, component), Stage.WAITING, Map.of(), "", "");
    }

    @Override
    public Optional<String> read(String token, String component, String value) throws Refusal {
        Speaker speaker = speaker(token, component);
        if (!speaker.component().needs().containsKey(value)) {
            throw new Refusal(Refusal.Why.BAD_INPUT, "the template does not say that it needs that value");
        }
        return observed.startUp(speaker.revision(), clock.instant()).value(speaker.id(), value);
    }

    @Override
    public void running(String token, String component) throws Refusal {
        note(speaker(token, component), Stage.RUNNING, Map.of(), "", "");
    }

    @Override
    public void done(String token, String component, Map<String, String> values) throws Refusal {
        Speaker speaker = speaker(token, component);
        var graph = new SoftwareGraph(speaker.revision().template().parts());
        for (String name : speaker.component().provides()) {
            if (!values.containsKey(name)) {
                throw new Refusal(Refusal.Why.BAD_INPUT, "its script ended without 'provide " + name + "'");
            }
        }
        for (var value : values.entrySet()) {
            String name = Words.printable(Words.shorten(value.getKey(), 64));
            if (!speaker.component().provides().contains(value.getKey())) {
                throw new Refusal(Refusal.Why.BAD_INPUT, "the template does not say that it provides " + name);
            }
            // A line break would let one provider pose as several.
            if (value.getValue().length() > LONGEST_VALUE
                    || value.getValue().contains("\0")
                    || (value.getValue().contains("\n") && graph.providers(name).size() > 1)) {
                throw new Refusal(
                        Refusal.Why.BAD_INPUT,
                        name + " must have at most 16 KiB, no NUL, and one line if others provide it too");
            }
        }
        note(speaker, Stage.DONE, values, "", "");
    }

    @Override
    public void failed(String token, String component, String why, String output) throws Refusal {
        Speaker speaker = speaker(token, component);
        var startUp = observed.startUp(speaker.revision(), clock.instant());
        var redactor = new Redactor(speaker.revision(), startUp);
        // A secret that is not published now is in no list.
        boolean unlisted = !speaker.component().secrets().isEmpty() || startUp.lacksASecret(speaker.id());
        // Output that was cut may begin in the middle of a secret.
        String whole = output.getBytes(UTF_8).length < LONGEST_OUTPUT ? output : output.replaceFirst("[^\n]*\n?", "");
        note(
                speaker,
                Stage.FAILED,
                Map.of(),
                Words.shorten(redactor.redact(why), 200),
                unlisted
                        ? "withheld, since it may hold a secret. It is on the server, under /var/lib/tiercel-stack"
                        : Words.shorten(redactor.redact(whole), LONGEST_OUTPUT));
    }

    private Speaker speaker(String token, String name) throws Refusal {
        var stranger = new Refusal(Refusal.Why.NOT_FOUND, "the token is not one for that component");
        Passes.Holder holder = passes.check(token).orElseThrow(() -> stranger);
        if (!isReady.getAsBoolean()) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "Tiercel is not ready");
        }
        Revision revision = log.of(holder.stack());
        return revision.template().parts().stream()
                .filter(part -> revision.mark(part.name()).equals(holder.mark()))
                .flatMap(server -> server.components().stream()
                        .filter(component -> component.name().equals(name))
                        .map(component -> new Speaker(revision, server.name() + "." + name, component)))
                .findAny()
                .orElseThrow(() -> stranger);
    }

    private void note(Speaker speaker, Stage stage, Map<String, String> values, String why, String output)
            throws Refusal {
        try {
            observed.put(speaker.revision(), speaker.id(), new Progress(stage, clock.instant(), values, why, output));
        } catch (IOException e) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "Tiercel cannot store that now");
        }
    }
}
