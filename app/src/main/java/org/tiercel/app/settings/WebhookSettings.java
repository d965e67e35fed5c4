package org.tiercel.app.settings;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.tiercel.alerts.Target;
import org.tiercel.core.Authorities;
import org.tiercel.core.BadInput;
import org.tiercel.core.Finding;

/** Reads {@code webhooks}. */
final class WebhookSettings {
    private static final String SECRET_PREFIX = "whsec_";

    private WebhookSettings() {}

    static List<Settings.Webhook> read(List<Section> sections, Path baseDir) {
        var webhooks = new ArrayList<Settings.Webhook>();
        var lines = new HashMap<URI, Integer>();
        for (Section webhook : sections) {
            Optional<URI> url = url(webhook, lines);
            var format = webhook.value("format", text -> Values.constant(text, Target.Format.class))
                    .orElse(Target.Format.STANDARD);
            var route = new Target.Route(
                    some(webhook, "severities", Finding.Severity.class), some(webhook, "kinds", Finding.Kind.class));
            receiver(webhook, url, format, route, baseDir).ifPresent(webhooks::add);
        }
        return List.copyOf(webhooks);
    }

    static List<Settings.OwnerWebhook> ofOwners(List<Section> sections, Path baseDir) {
        var webhooks = new ArrayList<Settings.OwnerWebhook>();
        var lines = new HashMap<URI, Integer>();
        for (Section webhook : sections) {
            Optional<URI> url = url(webhook, lines);
            var projects = Set.copyOf(webhook.values("projects", WebhookSettings::projectId));
            if (webhook.has("projects")) {
                webhook.require("secret", "A project's receiver must not have the one that signs your alerts.");
            }
            receiver(webhook, url, Target.Format.STANDARD, Target.Route.ALL, baseDir)
                    .ifPresent(receiver -> webhooks.add(new Settings.OwnerWebhook(receiver, projects)));
        }
        return List.copyOf(webhooks);
    }

    /** @param lines of the URLs so far */
    private static Optional<URI> url(Section webhook, Map<URI, Integer> lines) {
        webhook.require("url", "Give the address to post to.");
        Optional<URI> url = webhook.value("url", Addresses::webhook);
        url.map(address -> lines.putIfAbsent(address, webhook.line("url")))
                .ifPresent(earlier ->
                        webhook.problem("url", "is the same as on line " + earlier + ". List each URL once."));
        return url;
    }

    private static Optional<Settings.Webhook> receiver(
            Section webhook, Optional<URI> url, Target.Format format, Target.Route route, Path baseDir) {
        String secret = webhook.value("secret", WebhookSettings::secret).orElse(null);
        String authorization =
                webhook.value("authorization", WebhookSettings::authorization).orElse(null);
        Path caFile =
                webhook.value("ca-file", text -> authorities(text, baseDir)).orElse(null);
        return url.map(address -> new Settings.Webhook(address, secret, format, route, authorization, caFile));
    }

    private static String projectId(String text) throws BadInput {
        if (!text.matches("[0-9a-f-]{32,64}")) {
            throw Values.wrong(text, "must be a project's id. 'openstack project list' shows them.");
        }
        return text;
    }

    private static <E extends Enum<E>> Set<E> some(Section webhook, String key, Class<E> type) {
        List<E> named = webhook.values(key, text -> Values.constant(text, type));
        return named.isEmpty() ? EnumSet.allOf(type) : EnumSet.copyOf(named);
    }

    private static String authorization(String text) throws BadInput {
        if (!text.matches("[A-Za-z]+ [ -~]+")) {
            throw new BadInput("must be a scheme and its credentials, as in Bearer abc123.");
        }
        return text;
    }

    private static Path authorities(String text, Path baseDir) throws BadInput {
        Path file = Values.readableFile(text, baseDir);
        try {
            Authorities.trusting(file);
            return file;
        } catch (IOException e) {
            throw new BadInput("cannot be used. " + e.getMessage() + ".");
        }
    }

    private static String secret(String text) throws BadInput {
        if (!text.startsWith(SECRET_PREFIX) || !isBase64(text.substring(SECRET_PREFIX.length()))) {
            throw new BadInput("must be whsec_ and then base64. Make one with: echo whsec_$(openssl rand -base64 32)");
        }
        return text;
    }

    private static boolean isBase64(String text) {
        try {
            return Base64.getDecoder().decode(text).length > 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
