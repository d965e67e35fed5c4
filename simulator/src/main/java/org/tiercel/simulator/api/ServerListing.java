package org.tiercel.simulator.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.nova.Context;
import org.tiercel.simulator.nova.Deployment;
import org.tiercel.simulator.nova.Instance;
import org.tiercel.simulator.nova.Refusal;

/** {@code GET /servers} and {@code /servers/detail}: newest first, a page at a time. */
final class ServerListing {
    private final String base;
    private final Deployment nova;
    private final NovaViews views;

    ServerListing(String base, Deployment nova, NovaViews views) {
        this.base = base;
        this.nova = nova;
        this.views = views;
    }

    Answer page(Context context, Question question) {
        Map<String, String> query = question.query();
        boolean everyProject = query.getOrDefault("all_tenants", "0").matches("(?i)|1|true|yes|on");
        if (everyProject) {
            NovaRoutes.requireAdmin(context, "servers:detail:get_all_tenants");
        }
        int limit = limit(query.getOrDefault("limit", "0"));
        Instant since = since(query.get("changes-since"));
        List<Instance> page = after(query.get("marker"))
                .filter(instance -> everyProject
                        || instance.projectId()
                                .equals(requireNonNull(context.user()).projectId()))
                .filter(instance ->
                        query.getOrDefault("status", instance.status()).equalsIgnoreCase(instance.status()))
                .filter(instance ->
                        query.getOrDefault("vm_state", instance.vmState()).equals(instance.vmState()))
                .filter(instance -> !instance.updatedAt().isBefore(since))
                .limit(limit)
                .toList();
        ObjectNode body = Templates.object();
        ArrayNode servers = body.putArray("servers");
        for (Instance instance : page) {
            ObjectNode view = views.server(context, instance);
            servers.add(question.path().endsWith("/detail") ? view : view.retain("id", "name", "links"));
        }
        // Nova links to a next page after every full one, even the last.
        if (page.size() == limit) {
            body.putArray("servers_links")
                    .addObject()
                    .put("rel", "next")
                    .put("href", next(question, page.get(limit - 1).id()));
        }
        return Answer.of(200, body);
    }

    private int limit(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new Refusal(400, "Invalid input for query parameters limit. Value: " + text + ".");
        }
        int asked = Integer.parseInt(text);
        return asked == 0
                ? nova.tuning().maxLimit()
                : Math.min(asked, nova.tuning().maxLimit());
    }

    private static Instant since(@Nullable String text) {
        try {
            return text == null ? Instant.MIN : Instant.parse(text);
        } catch (DateTimeParseException e) {
            throw new Refusal(400, "Invalid filter field: changes-since.");
        }
    }

    private Stream<Instance> after(@Nullable String marker) {
        return nova.database()
                .instances()
                .newestFirst(marker)
                .orElseThrow(() -> new Refusal(400, "marker [" + marker + "] not found"));
    }

    private String next(Question question, String marker) {
        var query = new TreeMap<>(question.query());
        query.put("marker", marker);
        return query.entrySet().stream()
                .map(pair -> URLEncoder.encode(pair.getKey(), UTF_8) + "=" + URLEncoder.encode(pair.getValue(), UTF_8))
                .collect(Collectors.joining("&", base + "/compute/v2.1" + question.path() + "?", ""));
    }
}
