package org.tiercel.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.tiercel.core.Trail.Action;
import org.tiercel.core.Words;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;

/** The routes of stacks. Planning reads the cloud, so it has threads of its own. */
record StackRoutes(Supplier<Optional<Stacks>> started, BooleanSupplier leads, Actions actions, BlockingCalls planning) {
    static final String PREFIX = "/api/v1/stacks/";

    /** A template of 1 MiB, with its files, as JSON. */
    static final int SIZE_LIMIT = 4 << 20;

    private static final List<String> FIELDS = List.of("template", "file", "parameters", "files", "consent");

    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/stacks", request -> read(() -> new Page<>(stacks().stacks(), null))),
                Route.get(
                        PREFIX + "{id}",
                        request -> read(() -> stacks().stack(request.id())
                                .orElseThrow(
                                        () -> new ApiError(404, "there is no stack " + ApiError.quote(request.id()))))),
                Route.post(PREFIX + "{id}/plan", this::plan),
                Route.post(PREFIX + "{id}/compile", this::compile),
                Route.post(PREFIX + "{id}", this::up),
                Route.delete(
                        PREFIX + "{id}",
                        request -> actions.act(
                                        planning,
                                        request,
                                        Action.STACK_DOWN,
                                        request.id(),
                                        () -> stacks().down(request.id()),
                                        StackRoutes::describe)
                                .map(Reply::json)));
    }

    private Future<Reply> plan(Request request) {
        var source = source(body(request));
        return planning.call(() -> Reply.json(stacks().plan(request.id(), source)));
    }

    private Future<Reply> compile(Request request) {
        var source = source(body(request));
        return actions.act(
                        planning,
                        request,
                        Action.STACK_COMPILE,
                        request.id(),
                        () -> stacks().compile(request.id(), source),
                        text -> "for Heat")
                .map(text -> Reply.json(Map.of("template", text)));
    }

    private Future<Reply> up(Request request) {
        JsonBody body = body(request);
        var source = source(body);
        var consent = body.fields()
                .path("consent")
                .valueStream()
                .map(JsonNode::asText)
                .collect(Collectors.toCollection(TreeSet::new));
        return actions.act(
                        planning,
                        request,
                        Action.STACK_UP,
                        request.id(),
                        () -> stacks().up(request.id(), source, consent),
                        stack -> describe(stack)
                                + (consent.isEmpty()
                                        ? ""
                                        : ", with consent to lose " + Words.shorten(String.join(", ", consent), 200)))
                .map(Reply::json);
    }

    private Future<Reply> read(BlockingCalls.Call<Object> call) {
        if (!leads.getAsBoolean()) {
            return planning.call(() -> Reply.json(call.run())); // It waits for the leader.
        }
        return Views.read(call);
    }

    private Stacks stacks() {
        return started.get().orElseThrow(() -> new ApiError(503, "the stacks have not been started yet"));
    }

    private static JsonBody body(Request request) {
        return JsonBody.read(request.body(), "a stack", FIELDS, "{\"template\": \"…\"}");
    }

    private static Stacks.Source source(JsonBody body) {
        return new Stacks.Source(
                body.text("file").orElse("the template"),
                body.verbatim("template").orElseThrow(() -> new ApiError(400, "template is missing")),
                texts(body, "parameters"),
                texts(body, "files"));
    }

    private static Map<String, String> texts(JsonBody body, String field) {
        JsonNode given = body.fields().path(field);
        if (body.fields().hasNonNull(field) && !given.isObject()) {
            throw new ApiError(400, field + " must be an object");
        }
        return given.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> entry.getValue().isContainerNode()
                                ? entry.getValue().toString()
                                : entry.getValue().asText()));
    }

    private static String describe(StackView stack) {
        return "revision " + stack.revision();
    }
}
