package org.tiercel.openstack;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;

/** A service's base URL, and the microversion to speak there. */
record Endpoint(Service service, String url, String version) {
    /** The first to show on which host an action's event ran. */
    private static final int NOVA_OLDEST = 62;
    /** The first to show what is in a cell that is down. Before it, such rows are left out or fail the call. */
    private static final int NOVA_WANTED = 69;

    private static final Pattern NOVA_URL = Pattern.compile("(.*[^/])/v2(?:\\.\\d+)?(/[^/]+)?");
    private static final Pattern VERSION = Pattern.compile("\\d+\\.(\\d{1,6})");

    /** Where the service describes its versions. */
    static String versionsUrl(Service service, String listed) {
        Matcher parts = NOVA_URL.matcher(listed);
        return service == Service.COMPUTE ? (parts.matches() ? parts.group(1) : listed) + "/v2.1/" : listed + "/";
    }

    /** Asks for the oldest microversion that shows all that Tiercel reads, since later ones change what calls do. */
    static Endpoint negotiate(String listed, Reply versions) throws CloudException {
        Service service = versions.call().service();
        boolean nova = service == Service.COMPUTE;
        JsonNode offer =
                nova ? versions.json().path("version") : versions.json().at("/versions/0");
        Matcher min = VERSION.matcher(offer.path("min_version").asText());
        Matcher max = VERSION.matcher(
                offer.path("max_version").asText(offer.path("version").asText()));
        if (!min.matches() || !max.matches()) {
            throw new CloudException(
                    Outcome.NOT_SENT,
                    versions + " without naming its microversions. Is that " + service.title() + "'s endpoint?");
        }
        int lowest = Integer.parseInt(min.group(1));
        int highest = Integer.parseInt(max.group(1));
        if (!nova) {
            return new Endpoint(service, listed, min.group());
        }
        if (highest < NOVA_OLDEST) {
            throw new CloudException(
                    Outcome.NOT_SENT,
                    "%s is too old: it offers microversions up to 2.%d, and Tiercel needs 2.%d (Rocky)"
                            .formatted(versions.call().target(), highest, NOVA_OLDEST));
        }
        // A catalog may name the legacy /v2, which has no microversions, and may end in the project's id.
        Matcher parts = NOVA_URL.matcher(listed);
        String url =
                parts.matches() ? parts.group(1) + "/v2.1" + requireNonNullElse(parts.group(2), "") : listed + "/v2.1";
        return new Endpoint(service, url, "2." + Math.max(lowest, Math.min(highest, NOVA_WANTED)));
    }

    Call call(String method, String path, @Nullable String body) {
        return new Call(
                service,
                method,
                URI.create(url + path),
                Map.of("OpenStack-API-Version", service.type() + " " + version),
                body,
                !method.equals("GET"),
                Call.USUAL_LIMIT);
    }
}
