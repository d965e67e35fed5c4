package org.tiercel.web;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.function.Function;

/**
 * One method on one path.
 *
 * @param path as OpenAPI writes it
 * @param parameters the names that its query may have
 */
record Route(HttpMethod method, String path, List<String> parameters, Function<Request, Future<Reply>> handler) {
    static Route get(String path, Function<Request, Future<Reply>> handler, String... parameters) {
        return new Route(HttpMethod.GET, path, List.of(parameters), handler);
    }

    static Route post(String path, Function<Request, Future<Reply>> handler) {
        return new Route(HttpMethod.POST, path, List.of(), handler);
    }

    static Route delete(String path, Function<Request, Future<Reply>> handler) {
        return new Route(HttpMethod.DELETE, path, List.of(), handler);
    }

    boolean takes(HttpMethod asked) {
        return asked.equals(method) || (asked.equals(HttpMethod.HEAD) && method.equals(HttpMethod.GET));
    }
}
