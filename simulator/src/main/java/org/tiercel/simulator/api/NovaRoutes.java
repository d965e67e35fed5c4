package org.tiercel.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.nova.Actions;
import org.tiercel.simulator.nova.ComputeApi;
import org.tiercel.simulator.nova.Context;
import org.tiercel.simulator.nova.Database;
import org.tiercel.simulator.nova.Deployment;
import org.tiercel.simulator.nova.Instance;
import org.tiercel.simulator.nova.Refusal;

/** The part of Nova's API that the five operations their repairs and bids need, with the default policy. */
final class NovaRoutes {
    private final ComputeApi api;
    private final Database database;
    private final NovaViews views;
    private final ServerListing listing;

    NovaRoutes(String base, Deployment nova) {
        api = nova.api();
        database = nova.database();
        views = new NovaViews(base, database);
        listing = new ServerListing(base, nova, views);
    }

    static void requireAdmin(Context context, String rule) {
        if (!context.isAdmin()) {
            throw new Refusal(403, "Policy doesn't allow os_compute_api:" + rule + " to be performed.");
        }
    }

    Answer answer(Context context, Question question) {
        try {
            question.checkVersion("compute", 2, 1, 93);
            return route(context, question);
        } catch (Refusal refusal) {
            return NovaViews.fault(refusal);
        }
    }

    private Answer route(Context context, Question question) {
        return switch (question.route()) {
            case "GET /servers" -> listing.page(context, question);
            case "GET /servers/*" ->
                question.id(0).equals("detail")
                        ? listing.page(context, question)
                        : Answer.of(200, "server", views.server(context, api.get(context, question.id(0))));
            case "POST /servers" -> create(context, question.body().path("server"));
            case "DELETE /servers/*" -> {
                api.delete(context, question.id(0));
                yield Answer.empty(204);
            }
            case "POST /servers/*/action" -> {
                act(context, question.id(0), question.body());
                yield Answer.empty(202);
            }
            case "POST /servers/*/metadata" -> {
                var items = new HashMap<String, String>();
                question.body().path("metadata").forEachEntry((key, value) -> items.put(key, value.asText()));
                api.setMetadata(context, question.id(0), items);
                yield Answer.of(200, "metadata", views.metadata(question.id(0)));
            }
            case "DELETE /servers/*/metadata/*" -> {
                api.removeMetadata(context, question.id(0), question.id(1));
                yield Answer.empty(204);
            }
            case "GET /servers/*/os-instance-actions" -> listActions(context, question.id(0));
            case "GET /servers/*/os-instance-actions/*" -> showAction(context, question.id(0), question.id(1));
            case "GET /os-services" -> listServices(context, question.query());
            case "PUT /os-services/*" -> updateService(context, question.id(0), question.body());
            case "GET /os-hypervisors/*" ->
                hypervisors(context, question.id(0), question.query().get("marker"));
            case "GET /os-migrations" -> {
                requireAdmin(context, "os-migrations:index");
                // No simulated server ever moves.
                yield Answer.of(200, "migrations", Templates.object().arrayNode());
            }
            case "GET /os-simple-tenant-usage/*" -> {
                requireAdmin(context, "os-simple-tenant-usage:show");
                // Usage is not metered. This is Nova's answer for a project that had no server in the period.
                yield Answer.of(200, "tenant_usage", Templates.object());
            }
            case "GET /images", "GET /os-networks" ->
                Answer.of(200, Templates.fill("api" + question.path(), Templates.object()));
            default -> throw new Refusal(404, "The resource could not be found.");
        };
    }

    private Answer create(Context context, JsonNode server) {
        if (server.has("host")) {
            requireAdmin(context, "servers:create:requested_destination");
        }
        Instance instance = api.boot(
                context, server.path("name").asText(), server.path("host").textValue());
        ObjectNode view = views.server(context, instance);
        return Answer.of(202, "server", view.retain("id", "links", "OS-DCF:diskConfig", "security_groups"));
    }

    private void act(Context context, String id, JsonNode body) {
        if (!body.isObject() || body.size() != 1) {
            throw new Refusal(400, "Malformed request body");
        }
        String action = body.fieldNames().next();
        switch (action) {
            case "os-stop" -> api.stop(context, id);
            case "os-start" -> api.start(context, id);
            case "reboot" ->
                api.reboot(
                        context,
                        id,
                        choice(body.get(action), "type", "(?i)SOFT|HARD").equalsIgnoreCase("HARD"));
            case "lock" -> api.lock(context, id);
            case "os-resetState" -> {
                String state = choice(body.get(action), "state", "active|error");
                api.get(context, id);
                requireAdmin(context, "os-admin-actions:reset_state");
                api.resetState(context, id, state);
            }
            default -> throw new Refusal(400, "There is no such action: " + action);
        }
    }

    private static String choice(JsonNode arguments, String field, String allowed) {
        String value = arguments.path(field).asText();
        if (!value.matches(allowed)) {
            throw new Refusal(400, "Invalid input for field/attribute " + field + ". Value: " + value + ".");
        }
        return value;
    }

    private Answer listActions(Context context, String id) {
        ArrayNode list = Templates.object().arrayNode();
        actions(context, id).forEach(action -> list.add(NovaViews.action(id, action)));
        return Answer.of(200, "instanceActions", list);
    }

    private Answer showAction(Context context, String id, String requestId) {
        return actions(context, id).stream()
                .filter(action -> action.requestId().equals(requestId))
                .findFirst()
                .map(action -> Answer.of(200, "instanceAction", NovaViews.actionWithEvents(id, action)))
                .orElseThrow(() -> new Refusal(404, "Action " + requestId + " not found"));
    }

    /** An administrator can read those of a deleted server too. */
    private List<Actions.Action> actions(Context context, String id) {
        List<Actions.Action> actions = database.actions().of(id);
        if (actions.isEmpty() || !context.isAdmin()) {
            api.get(context, id);
        }
        return actions;
    }

    private Answer hypervisors(Context context, String id, @Nullable String marker) {
        requireAdmin(context, "os-hypervisors:show");
        ArrayNode list = Templates.object().arrayNode();
        for (String host : database.services().computeHosts()) {
            ObjectNode view = list.addObject()
                    .put("id", PlacementRoutes.providerOf(host))
                    .put("hypervisor_hostname", host)
                    .put("state", database.services().isComputeUp(host) ? "up" : "down")
                    .put("status", "enabled");
            view.putObject("service").put("host", host).putNull("disabled_reason");
            if (id.equals(PlacementRoutes.providerOf(host))) {
                return Answer.of(200, "hypervisor", view);
            }
            if (view.get("id").asText().equals(marker)) {
                list.removeAll();
            }
        }
        if (!id.equals("detail")) {
            throw new Refusal(404, "Hypervisor with ID '" + id + "' could not be found.");
        }
        return Answer.of(200, "hypervisors", list);
    }

    private Answer listServices(Context context, Map<String, String> query) {
        requireAdmin(context, "os-services:list");
        ArrayNode list = Templates.object().arrayNode();
        database.services().all().stream()
                .filter(row -> query.getOrDefault("host", row.host()).equals(row.host()))
                .filter(row -> query.getOrDefault("binary", row.binary()).equals(row.binary()))
                .forEach(row -> list.add(views.service(row)));
        return Answer.of(200, "services", list);
    }

    private Answer updateService(Context context, String id, JsonNode body) {
        requireAdmin(context, "os-services:update");
        var row = database.services().all().stream()
                .filter(service -> service.id().equals(id))
                .findAny()
                .orElseThrow(() -> new Refusal(404, "Service " + id + " could not be found."));
        boolean enabled = choice(body, "status", "enabled|disabled").equals("enabled");
        database.services()
                .disable(
                        row.host(),
                        enabled ? null : body.path("disabled_reason").asText());
        return Answer.of(200, "service", views.service(row));
    }
}
