package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;

/** Picks a service's URL: an override, or the catalog's entry for the region and interface. */
final class Catalog {
    private Catalog() {}

    static String url(Service service, CloudConfig config, Token token) throws CloudException {
        Optional<String> override = config.override(service);
        String url = override.isPresent()
                ? Urls.withProject(override.get(), token.projectId())
                : listed(service, config, token);
        return Urls.base(url)
                .orElseThrow(() -> new CloudException(
                        Outcome.NOT_SENT,
                        "The catalog's URL for %s is not a plain http or https URL. Set %s_endpoint_override"
                                .formatted(service.title(), service.type())));
    }

    /** Whether the cloud has the service at all. */
    static boolean has(Service service, CloudConfig config, Token token) {
        return config.override(service).isPresent()
                || token.body().path("catalog").valueStream().anyMatch(entry -> isOf(entry, service, config));
    }

    private static boolean isOf(JsonNode entry, Service service, CloudConfig config) {
        String type = entry.path("type").asText();
        String wanted = config.catalogType(service);
        return type.equals(wanted) || (wanted.equals("block-storage") && type.equals("volumev3"));
    }

    private static String listed(Service service, CloudConfig config, Token token) throws CloudException {
        List<JsonNode> endpoints = token.body()
                .path("catalog")
                .valueStream()
                .filter(entry -> isOf(entry, service, config))
                .filter(entry -> config.catalogName(service)
                        .map(entry.path("name").asText()::equals)
                        .orElse(true))
                .flatMap(entry -> entry.path("endpoints").valueStream())
                .toList();
        Optional<String> region = config.region(service);
        List<JsonNode> matching = endpoints.stream()
                .filter(endpoint -> endpoint.path("interface").asText().equals(config.interfaceOf(service)))
                .filter(endpoint -> region.map(region(endpoint)::equals).orElse(true))
                .toList();
        long regions = matching.stream().map(Catalog::region).distinct().count();
        if (regions == 1) {
            return matching.get(0).path("url").asText();
        }
        // The openstack client would take the first region, which need not be the one whose bus Tiercel hears.
        String problem = regions > 1
                ? "The catalog has %s in several regions, so set region_name".formatted(service.title())
                : "The catalog has no %s endpoint for %s%s"
                        .formatted(
                                config.interfaceOf(service),
                                service.title(),
                                region.map(" in "::concat).orElse(""));
        String offered = endpoints.stream()
                .map(endpoint -> endpoint.path("interface").asText() + " in " + region(endpoint))
                .distinct()
                .collect(Collectors.joining(", "));
        throw new CloudException(
                Outcome.NOT_SENT,
                Words.printable(problem + (offered.isEmpty() ? "" : ". It has: " + Words.shorten(offered, 240))));
    }

    private static String region(JsonNode endpoint) {
        return endpoint.path("region_id").asText(endpoint.path("region").asText(""));
    }
}
