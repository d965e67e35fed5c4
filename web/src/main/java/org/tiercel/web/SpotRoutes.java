package org.tiercel.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.tiercel.core.Trail.Action;
import org.tiercel.core.spot.Amounts;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spot.SpotServer;

/** The routes of spot servers. A bill reads the whole ledger, so it has threads of its own. */
record SpotRoutes(Supplier<Optional<Spot>> started, Actions actions, BlockingCalls trailed, BlockingCalls billing) {
    private static final String PRICES = "/api/v1/spot/prices";
    private static final Paging<SpotServer> SERVERS = Paging.byId("spot-servers", SpotServer::id);

    List<Route> routes() {
        return List.of(
                Route.get(PRICES, request -> Views.read(() -> new Page<>(spot().prices(), null))),
                Route.post(PRICES, this::setPrice),
                Route.get("/api/v1/spot/servers", this::servers, "project", "state", "limit", "cursor"),
                Route.get("/api/v1/spot/bill", request -> bill(request, false), "from", "to", "project"),
                Route.get("/api/v1/spot/charges", request -> bill(request, true), "from", "to", "project"));
    }

    private Future<Reply> servers(Request request) {
        var project = request.text("project");
        var states = request.choice("state", SpotServer.State.class);
        var page = SERVERS.select(request);
        return Views.read(() -> page.apply(spot().servers().stream()
                .filter(server -> states.contains(server.state()))
                .filter(server -> project.isEmpty() || project.get().equals(server.projectId()))));
    }

    private Future<Reply> setPrice(Request request) {
        var body = JsonBody.read(
                request.body(), "a price", List.of("flavor", "price"), "{\"flavor\": \"small\", \"price\": \"0.081\"}");
        String flavor = body.text("flavor").orElseThrow(() -> new ApiError(400, "flavor is missing"));
        JsonNode given = body.fields().path("price");
        boolean small = given.isNumber() && Math.abs(given.doubleValue()) < 1e9;
        BigDecimal price = Amounts.parse(small ? given.decimalValue().toPlainString() : given.asText())
                .orElseThrow(() -> new ApiError(400, "price " + Amounts.RULE));
        return actions.act(
                        trailed,
                        request,
                        Action.SPOT_PRICE,
                        flavor,
                        () -> spot().setPrice(flavor, price),
                        set -> "the price is " + set.price().toPlainString())
                .map(Reply::json);
    }

    private Future<Reply> bill(Request request, boolean detail) {
        Instant from = request.time("from").orElse(Instant.EPOCH);
        Instant to = request.time("to").orElseGet(Instant::now);
        if (from.isBefore(Instant.EPOCH) || from.isAfter(Instant.now()) || !from.isBefore(to)) {
            throw new ApiError(400, "from must be after 1970, in the past, and before to");
        }
        var query = new Spot.Query(from, to, request.text("project").orElse(null), detail);
        return billing.call(() -> Reply.json(new Page<>(spot().bill(query), null)));
    }

    private Spot spot() {
        return started.get().orElseThrow(() -> new ApiError(503, "the spot market has not been started yet"));
    }
}
