package org.tiercel.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.bus.Json;
import org.tiercel.core.Deadline;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Silence;
import org.tiercel.core.Trail;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.spot.BillLine;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;
import org.tiercel.web.Page;
import org.tiercel.web.StatusReport;

/** The HTTP API, as methods. Lists come whole, however many pages they have. */
final class ApiClient {
    /** Anything else is no id, and as part of a path could lead to another route. */
    private static final Pattern ID = Pattern.compile("[\\w-]{1,200}");

    private final Connection connection;

    ApiClient(Connection connection) {
        this.connection = connection;
    }

    StatusReport status() throws ClientError, InterruptedException {
        return connection.exchange("GET", "/status", new TypeReference<>() {});
    }

    List<Finding> findings(Map<String, String> filters) throws ClientError, InterruptedException {
        return list("/findings", filters, new TypeReference<>() {});
    }

    List<RepairRecord> repairs(Map<String, String> filters) throws ClientError, InterruptedException {
        return list("/repairs", filters, new TypeReference<>() {});
    }

    List<Layer> layers(Map<String, String> filters) throws ClientError, InterruptedException {
        return list("/layers", filters, new TypeReference<>() {});
    }

    List<Deadline> deadlines() throws ClientError, InterruptedException {
        return list("/deadlines", Map.of(), new TypeReference<>() {});
    }

    Optional<Finding> finding(String id) throws ClientError, InterruptedException {
        return find("/findings/", id, new TypeReference<>() {});
    }

    Optional<RepairRecord> repair(String id) throws ClientError, InterruptedException {
        return find("/repairs/", id, new TypeReference<>() {});
    }

    /** Empty for a request that is not known. */
    List<RequestTrace> request(String id) throws ClientError, InterruptedException {
        Optional<Page<RequestTrace>> page = find("/requests/", id, new TypeReference<>() {});
        return page.map(Page::items).orElse(List.of());
    }

    /** For a command that needs a repair, and may have been given its finding instead. */
    RepairRecord existingRepair(String id) throws ClientError, InterruptedException {
        var repair = repair(id);
        if (repair.isPresent()) {
            return repair.get();
        }
        List<RepairRecord> ofFinding = ID.matcher(id).matches() ? repairs(Map.of("finding", id)) : List.of();
        throw new ClientError(
                Why.NOT_FOUND,
                ofFinding.isEmpty()
                        ? "there is no repair '" + Words.shorten(id, 80) + "'. 'tiercel repairs' lists them."
                        : id + " is a finding. Its repair is "
                                + ofFinding.get(0).id() + ".");
    }

    RepairRecord approve(RepairRecord repair) throws ClientError, InterruptedException {
        return connection.exchange(
                "POST",
                "/repairs/" + encode(repair.id()) + "/approve?seen=" + repair.updatedAt(),
                new TypeReference<>() {});
    }

    RepairRecord reject(RepairRecord repair) throws ClientError, InterruptedException {
        return connection.exchange("POST", "/repairs/" + encode(repair.id()) + "/reject", new TypeReference<>() {});
    }

    List<Silence> silences() throws ClientError, InterruptedException {
        return list("/silences", Map.of(), new TypeReference<>() {});
    }

    /** @param fields those of the API's body */
    Silence silence(Map<String, String> fields) throws ClientError, InterruptedException {
        return connection.post("/silences", fields, new TypeReference<>() {});
    }

    Silence end(Silence silence) throws ClientError, InterruptedException {
        return connection.exchange("DELETE", "/silences/" + encode(silence.id()), new TypeReference<>() {});
    }

    /** The latest so many. */
    List<Trail.Entry> trail(int limit, @Nullable String target) throws ClientError, InterruptedException {
        Page<Trail.Entry> page = connection.exchange(
                "GET",
                "/trail?limit=" + limit + (target == null ? "" : "&target=" + encode(target)),
                new TypeReference<>() {});
        return page.items();
    }

    List<StackView> stacks() throws ClientError, InterruptedException {
        return list("/stacks", Map.of(), new TypeReference<>() {});
    }

    Optional<StackView> stack(String name) throws ClientError, InterruptedException {
        return find("/stacks/", name, new TypeReference<>() {});
    }

    StackPlan plan(String name, Stacks.Source source) throws ClientError, InterruptedException {
        return connection.post(stackPath(name) + "/plan", source, new TypeReference<>() {});
    }

    StackView up(String name, Stacks.Source source, List<String> consent) throws ClientError, InterruptedException {
        ObjectNode body = Json.MAPPER.valueToTree(source);
        return connection.post(stackPath(name), body.putPOJO("consent", consent), new TypeReference<>() {});
    }

    StackView down(String name) throws ClientError, InterruptedException {
        return connection.exchange("DELETE", stackPath(name), new TypeReference<>() {});
    }

    String compile(String name, Stacks.Source source) throws ClientError, InterruptedException {
        return connection
                .post(stackPath(name) + "/compile", source, new TypeReference<JsonNode>() {})
                .path("template")
                .asText();
    }

    private static String stackPath(String name) throws ClientError {
        if (!ID.matcher(name).matches()) {
            throw new ClientError(Why.WRONG_USE, "a stack's name has only letters, digits, dashes and underscores.");
        }
        return "/stacks/" + name;
    }

    List<Price> spotPrices() throws ClientError, InterruptedException {
        return list("/spot/prices", Map.of(), new TypeReference<>() {});
    }

    Price setPrice(String flavor, BigDecimal price) throws ClientError, InterruptedException {
        return connection.post("/spot/prices", Map.of("flavor", flavor, "price", price), new TypeReference<>() {});
    }

    List<SpotServer> spotServers(Map<String, String> filters) throws ClientError, InterruptedException {
        return list("/spot/servers", filters, new TypeReference<>() {});
    }

    List<BillLine> bill(Map<String, String> filters, boolean detail) throws ClientError, InterruptedException {
        return list(detail ? "/spot/charges" : "/spot/bill", filters, new TypeReference<>() {});
    }

    Control pause() throws ClientError, InterruptedException {
        return connection.exchange("POST", "/pause", new TypeReference<>() {});
    }

    Control resume() throws ClientError, InterruptedException {
        return connection.exchange("POST", "/resume", new TypeReference<>() {});
    }

    private <T> Optional<T> find(String folder, String id, TypeReference<T> type)
            throws ClientError, InterruptedException {
        if (!ID.matcher(id).matches()) {
            return Optional.empty();
        }
        try {
            return Optional.of(connection.exchange("GET", folder + id, type));
        } catch (ClientError e) {
            if (e.why() == Why.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private <T> List<T> list(String path, Map<String, String> filters, TypeReference<Page<T>> type)
            throws ClientError, InterruptedException {
        var items = new ArrayList<T>();
        var query = new TreeMap<>(filters);
        while (true) {
            String encoded = query.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + encode(entry.getValue()))
                    .collect(Collectors.joining("&"));
            Page<T> page = connection.exchange("GET", path + "?" + encoded, type);
            items.addAll(page.items());
            String next = page.next();
            if (next == null) {
                return items;
            }
            query.put("cursor", next);
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
