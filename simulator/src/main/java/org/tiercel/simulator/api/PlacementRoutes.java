package org.tiercel.simulator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.nova.Context;
import org.tiercel.simulator.nova.Placement;
import org.tiercel.simulator.nova.Refusal;
import org.tiercel.simulator.nova.Services;

/** Placement's providers and allocations, for an administrator. */
final class PlacementRoutes {
    private final Placement placement;
    private final Services services;
    private final Map<String, String> hostByProvider = new HashMap<>();

    PlacementRoutes(Placement placement, Services services) {
        this.services = services;
        this.placement = placement;
        services.computeHosts().forEach(host -> hostByProvider.put(providerOf(host), host));
    }

    static Answer versions() {
        ObjectNode body = Templates.object();
        body.putArray("versions").add(Templates.fill("api/placement-version", body));
        return Answer.of(200, body);
    }

    Answer answer(Context context, Question question) {
        try {
            question.checkVersion("placement", 1, 0, 39);
            if (!context.isAdmin()) {
                throw new Refusal(403, "Policy does not allow this operation to be performed.");
            }
            return switch (question.route()) {
                case "GET /allocations/*" -> Answer.of(200, show(question.id(0)));
                case "GET /resource_providers" -> providers();
                case "GET /resource_providers/*/allocations" -> heldOn(hostOf(question.id(0)));
                case "GET /resource_providers/*/traits" -> traits(hostOf(question.id(0)));
                case "GET /resource_providers/*" -> Answer.of(200, provider(hostOf(question.id(0))));
                case "DELETE /allocations/*" -> free(question.id(0));
                default -> throw new Refusal(404, "The resource could not be found.");
            };
        } catch (Refusal refusal) {
            ObjectNode body = Templates.object();
            body.putArray("errors")
                    .addObject()
                    .put("status", refusal.status())
                    .put(
                            "title",
                            Map.of(403, "Forbidden", 404, "Not Found").getOrDefault(refusal.status(), "Not Acceptable"))
                    .put("detail", refusal.getMessage())
                    .put("code", "placement.undefined_code")
                    .put("request_id", context.requestId());
            return Answer.of(refusal.status(), body);
        }
    }

    private JsonNode show(String serverId) {
        return placement
                .of(serverId)
                .map(PlacementRoutes::view)
                .orElseGet(() -> Templates.object().set("allocations", Templates.object()));
    }

    private static ObjectNode view(Placement.Allocation allocation) {
        ObjectNode body = Templates.fill(
                "api/allocations",
                Templates.object().put("project_id", allocation.projectId()).put("user_id", allocation.userId()));
        body.withObjectProperty("allocations")
                .putObject(providerOf(allocation.host()))
                .put("generation", 1)
                .set("resources", resources());
        return body;
    }

    private Answer providers() {
        var list = Templates.object().arrayNode();
        services.computeHosts().forEach(host -> list.add(provider(host)));
        return Answer.of(200, "resource_providers", list);
    }

    private static ObjectNode provider(String host) {
        return Templates.object()
                .put("uuid", providerOf(host))
                .put("name", host)
                .put("generation", 1)
                .putNull("parent_provider_uuid")
                .put("root_provider_uuid", providerOf(host));
    }

    private String hostOf(String provider) {
        return Optional.ofNullable(hostByProvider.get(provider))
                .orElseThrow(() -> new Refusal(404, "No resource provider with uuid " + provider + " found"));
    }

    private Answer traits(String host) {
        ObjectNode body = Templates.object().put("resource_provider_generation", 1);
        var traits = body.putArray("traits");
        services.disabledReason(host).ifPresent(reason -> traits.add("COMPUTE_STATUS_DISABLED"));
        return Answer.of(200, body);
    }

    private Answer heldOn(String host) {
        ObjectNode body = Templates.object().put("resource_provider_generation", 1);
        ObjectNode held = body.putObject("allocations");
        placement
                .on(host)
                .forEach(serverId ->
                        held.putObject(serverId).put("consumer_generation", 1).set("resources", resources()));
        return Answer.of(200, body);
    }

    static String providerOf(String host) {
        return UUID.nameUUIDFromBytes(host.getBytes(UTF_8)).toString();
    }

    private static ObjectNode resources() {
        return Templates.object().put("DISK_GB", 1).put("MEMORY_MB", 512).put("VCPU", 1);
    }

    private Answer free(String serverId) {
        if (!placement.free(serverId)) {
            throw new Refusal(
                    404, "The resource could not be found.\n\n No allocations for consumer '" + serverId + "'  ");
        }
        return Answer.empty(204);
    }
}
