package org.tiercel.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks, compares and builds URLs. */
final class Urls {
    private Urls() {}

    /** The URL without its trailing slashes, if it is one that paths can be added to and that messages may show. */
    static Optional<String> base(String text) {
        String trimmed = text.strip().replaceFirst("/+$", "");
        try {
            var url = new URI(trimmed);
            boolean usable = ("http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme()))
                    && url.getHost() != null
                    && url.getPort() <= 65_535
                    && url.getRawUserInfo() == null
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null;
            return usable ? Optional.of(trimmed) : Optional.empty();
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** Fills in the project, as keystoneauth does for an endpoint override. */
    static String withProject(String template, String projectId) {
        return template.replaceAll("[%$]\\((project|tenant)_id\\)s", escape(projectId));
    }

    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Where a redirect leads, if that is the same scheme, host and port. */
    static Optional<URI> redirectWithin(URI from, String location) {
        try {
            URI to = from.resolve(new URI(location));
            return origin(from).equalsIgnoreCase(origin(to)) ? Optional.of(to) : Optional.empty();
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    static String origin(URI url) {
        return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    /** The marker of a {@code next} link. The rest of the link is not used: behind a proxy it names the wrong host. */
    static Optional<String> marker(String link) {
        Matcher marker = Pattern.compile("[?&]marker=([^&#]+)").matcher(link);
        try {
            return marker.find() ? Optional.of(URLDecoder.decode(marker.group(1), UTF_8)) : Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
