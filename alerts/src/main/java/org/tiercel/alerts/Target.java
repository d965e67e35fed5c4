package org.tiercel.alerts;

import java.net.URI;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;

/**
 * One receiver, and what it is sent.
 *
 * @param secret {@code whsec_}, then base64
 * @param authorization the value of that header
 * @param caFile null trusts Java's own authorities
 */
public record Target(
        URI url,
        String secret,
        Format format,
        Route route,
        @Nullable String authorization,
        @Nullable Path caFile) {
    public enum Format {
        STANDARD,
        ALERTMANAGER,
        SLACK
    }

    /** A finding must have one of the severities and one of the kinds. A repair goes where its finding does. */
    public record Route(Set<Finding.Severity> severities, Set<Finding.Kind> kinds) {
        public static final Route ALL = new Route(Set.of(Finding.Severity.values()), Set.of(Finding.Kind.values()));

        boolean takes(Finding finding) {
            return severities.contains(finding.severity()) && kinds.contains(finding.kind());
        }
    }

    public Target {
        if (url.getHost() == null
                || url.getPort() > 65_535
                || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
            throw new IllegalArgumentException("a webhook's URL must be http or https, with a valid host and port");
        }
        if (SigningSecret.key(secret).length == 0) {
            throw new IllegalArgumentException("a webhook's secret must be whsec_, then base64");
        }
    }

    /** Takes everything, in the standard format. */
    public Target(URI url, String secret) {
        this(url, secret, Format.STANDARD, Route.ALL, null, null);
    }

    String group() {
        return Ids.of("webhook", url);
    }

    Wording wording(Sender sender) {
        return switch (format) {
            case STANDARD -> new StandardWording(sender);
            case ALERTMANAGER -> new AlertmanagerWording(sender);
            case SLACK -> new SlackWording(sender);
        };
    }

    /** Only the scheme, host and port: the rest of a webhook's URL is often its password. */
    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }
}
