package org.tiercel.app.client;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.core.Layer;
import org.tiercel.core.Silence;
import org.tiercel.core.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "silence",
        mixinStandardHelpOptions = true,
        description = "Announce maintenance: raise and repair nothing for a host. With no HOST, list the silences.")
public final class SilenceCommand extends ClientCommand {
    private static final String USUAL_LENGTH = "1h";

    @Parameters(arity = "0..1", paramLabel = "HOST", description = "The host, as 'tiercel layers' spells it.")
    private @Nullable String host;

    @Option(names = "--layer", paramLabel = "NAME", description = "Only this layer, such as nova-compute.")
    private @Nullable String layer;

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            description = "How long, such as 30m or 2h. Default: " + USUAL_LENGTH + ".")
    private @Nullable String length;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever reads the list.")
    private @Nullable String reason;

    @Option(names = "--end", paramLabel = "ID|HOST", description = "End this silence, or all of this host's.")
    private @Nullable String end;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        boolean described = layer != null || length != null || reason != null;
        if (end != null) {
            if (host != null || described) {
                throw new ClientError(Why.WRONG_USE, "--end takes no other HOST, and no --layer, --for or --reason.");
            }
            end(api, end);
        } else if (host != null) {
            begin(api, host);
        } else if (described) {
            throw new ClientError(Why.WRONG_USE, "name the host, as in 'tiercel silence compute-1 --for 2h'.");
        } else {
            list(api.silences());
        }
        return Exit.SUCCESS;
    }

    private void begin(ApiClient api, String name) throws ClientError, InterruptedException {
        // Read first, so that an error always means that there is no silence.
        var known = new LayerGrid(api.layers(Map.of()));
        var fields = new HashMap<>(Map.of(
                "host",
                name,
                "for",
                requireNonNullElse(length, USUAL_LENGTH),
                "reason",
                requireNonNullElse(reason, "")));
        if (layer != null) {
            fields.put("layer", layer);
        }
        Silence silence = api.silence(fields);
        warnOfUnknownNames(silence, known);
        if (json) {
            printJson(silence);
        } else {
            say("Silenced %s until %s (%s)."
                    .formatted(Phrases.named(silence), Phrases.moment(silence.endsAt(), null), silence.id()));
            suggest("silence --end " + silence.id(), "end it early");
        }
    }

    /** Only a warning: a host may be silenced before it is first seen. */
    private void warnOfUnknownNames(Silence silence, LayerGrid known) {
        List<String> layers = known.onHosts().stream()
                .filter(seen -> silence.host().equals(seen.host()))
                .map(Layer::name)
                .toList();
        String name = silence.layer();
        if (layers.isEmpty()) {
            warn("Tiercel knows no host " + silence.host() + ", so this may silence nothing."
                    + Phrases.hint(silence.host(), known.hostNames()));
        } else if (name != null && !layers.contains(name)) {
            warn("%s has no layer %s, so this may silence nothing. It has %s.%s"
                    .formatted(silence.host(), name, String.join(", ", layers), Phrases.hint(name, layers)));
        }
    }

    private void end(ApiClient api, String idOrHost) throws ClientError, InterruptedException {
        List<Silence> standing = api.silences();
        var ended = new ArrayList<Silence>();
        for (Silence silence : standing) {
            if (silence.id().equals(idOrHost) || silence.host().equals(idOrHost)) {
                ended.add(api.end(silence));
                if (!json) {
                    say("Ended the silence of " + Phrases.named(silence) + " (" + silence.id() + ").");
                }
            }
        }
        if (ended.isEmpty()) {
            throw new ClientError(
                    Why.NOT_FOUND,
                    "no silence has the id or the host '%s'.%s 'tiercel silence' lists them."
                            .formatted(
                                    Words.shorten(idOrHost, 80),
                                    Phrases.hint(
                                            idOrHost,
                                            standing.stream().map(Silence::host).toList())));
        }
        if (json) {
            printJsonList(ended);
        }
    }

    private void list(List<Silence> silences) {
        if (json) {
            printJsonList(silences);
        } else if (silences.isEmpty()) {
            say("No silences.");
        } else {
            Instant now = Instant.now();
            var table = Table.headed("ID", "HOST", "LAYER", "LEFT", "ENDS", "REASON");
            silences.forEach(silence -> table.row(
                    silence.id(),
                    silence.host(),
                    requireNonNullElse(silence.layer(), "all"),
                    Phrases.age(now, silence.endsAt()),
                    Phrases.moment(silence.endsAt(), null),
                    silence.reason()));
            table.print(out());
        }
    }
}
