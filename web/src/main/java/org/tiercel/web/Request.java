package org.tiercel.web;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** The parameters of a request. A misspelt filter is refused, since ignoring it would give a wrong list. */
final class Request {
    private final RoutingContext context;
    private final Map<String, String> query = new HashMap<>();

    private final @Nullable Caller caller;

    /** @param caller null on a route that is open to all */
    Request(RoutingContext context, List<String> known, @Nullable Caller caller) {
        this.caller = caller;
        this.context = context;
        decode(requireNonNullElse(context.request().query(), "")).forEach((name, values) -> {
            if (!known.contains(name)) {
                throw new ApiError(
                        400,
                        "%s is not a query parameter of this route, which takes %s"
                                .formatted(ApiError.quote(name), known.isEmpty() ? "none" : String.join(", ", known)));
            }
            if (values.size() > 1) {
                throw new ApiError(400, name + " is given more than once");
            }
            if (values.get(0).isEmpty()) {
                throw new ApiError(400, name + " is empty");
            }
            query.put(name, values.get(0));
        });
    }

    private static Map<String, List<String>> decode(String query) {
        try {
            return QueryStringDecoder.builder()
                    .hasPath(false)
                    .semicolonIsNormalChar(true)
                    .build(query)
                    .parameters();
        } catch (IllegalArgumentException e) {
            throw new ApiError(400, "the query has a % that is not followed by two hexadecimal digits");
        }
    }

    /** The {@code {id}} in the route's path. */
    String id() {
        return requireNonNull(context.pathParam("id"));
    }

    byte[] body() {
        return context.body().isEmpty() ? new byte[0] : context.body().buffer().getBytes();
    }

    Caller caller() {
        return requireNonNull(caller);
    }

    HttpServerRequest http() {
        return context.request();
    }

    String address() {
        return address(http());
    }

    static String address(HttpServerRequest request) {
        return request.remoteAddress().hostAddress();
    }

    boolean isFromThisMachine() {
        return SiteGuard.isLocal(context.request());
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(query.get(name));
    }

    Optional<Instant> time(String name) {
        try {
            return text(name).map(Instant::parse);
        } catch (DateTimeParseException e) {
            throw new ApiError(400, name + " must be a time as the API gives it");
        }
    }

    /** The constant that the parameter names; all of them where it is absent. */
    <E extends Enum<E>> Set<E> choice(String name, Class<E> type) {
        var all = EnumSet.allOf(type);
        String word = query.get(name);
        if (word == null) {
            return all;
        }
        for (E constant : all) {
            if (Words.of(constant).equalsIgnoreCase(word)) {
                return EnumSet.of(constant);
            }
        }
        throw new ApiError(
                400,
                "%s is %s, and must be one of %s"
                        .formatted(
                                name,
                                ApiError.quote(word),
                                all.stream().map(Words::of).collect(Collectors.joining(", "))));
    }
}
