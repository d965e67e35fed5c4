package org.tiercel.web;

import static io.vertx.core.Future.succeededFuture;

import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;

/** Takes each request to its route, and turns every way of failing into a JSON error. */
final class Dispatcher {
    /** Bytes, for each of the request line, the headers and the body. */
    static final int SIZE_LIMIT = 8192;

    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private Dispatcher() {}

    static Router router(Vertx vertx, List<Route> routes, Access access, Gate gate) {
        var router = Router.router(vertx);
        router.route().handler(context -> {
            // A body is JSON, whatever it is called. curl calls it a form, whose decoder would trip over a %.
            context.request().headers().remove("Content-Type");
            context.next();
        });
        var small = BodyHandler.create(false).setBodyLimit(SIZE_LIMIT);
        var large = BodyHandler.create(false).setBodyLimit(StackRoutes.SIZE_LIMIT);
        router.route().handler(context -> {
            if (!takesATemplate(context)) {
                small.handle(context);
                return;
            }
            // Only an operator may have so much of the heap.
            SiteGuard.check(context.request(), access);
            context.request().pause();
            gate.admit(context.request(), Role.OPERATOR).onComplete(admitted -> {
                if (admitted.succeeded()) {
                    large.handle(context);
                } else {
                    context.fail(admitted.cause());
                }
                // A body that was refused must still be drained, or its sender never gets to read why.
                context.request().resume();
            });
        });
        router.route().handler(context -> {
            SiteGuard.check(context.request(), access);
            context.next();
        });
        routes.stream()
                .collect(Collectors.groupingBy(Route::path))
                .forEach((path, ofPath) -> router.route(path.replace("{id}", ":id"))
                        .handler(context -> serve(choose(ofPath, context), context, gate)));
        router.route().failureHandler(Dispatcher::explain);
        router.errorHandler(400, context -> malformed().sendTo(context.response()));
        router.errorHandler(404, context -> noRoute().sendTo(context.response()));
        return router;
    }

    private static boolean takesATemplate(RoutingContext context) {
        return context.request().method().equals(HttpMethod.POST)
                && String.valueOf(context.request().path()).startsWith(StackRoutes.PREFIX);
    }

    private static Route choose(List<Route> ofPath, RoutingContext context) {
        for (Route route : ofPath) {
            if (route.takes(context.request().method())) {
                return route;
            }
        }
        List<String> methods =
                ofPath.stream().map(route -> route.method().name()).toList();
        context.response().putHeader("Allow", String.join(", ", methods));
        throw new ApiError(405, ofPath.get(0).path() + " takes only " + String.join(" and ", methods));
    }

    private static void serve(Route route, RoutingContext context, Gate gate) {
        Role needed = route.needs();
        Future<Optional<Caller>> admitted = needed == null
                ? succeededFuture(Optional.empty())
                : gate.admit(context.request(), needed).map(Optional::of);
        admitted.compose(caller -> route.handler().apply(new Request(context, route.parameters(), caller.orElse(null))))
                .onSuccess(reply -> reply.sendTo(context.response()))
                .onFailure(context::fail);
    }

    private static void explain(RoutingContext context) {
        Reply reply;
        if (context.failure() instanceof ApiError error) {
            reply = Reply.error(error.status(), error.getMessage());
        } else if (context.statusCode() == 413) {
            reply = takesATemplate(context)
                    ? Reply.error(413, "the body is longer than 4 MiB")
                    : tooLong(413, "the body");
        } else if (context.statusCode() == 404) {
            reply = noRoute();
        } else if (context.statusCode() < 500) {
            reply = malformed();
        } else {
            LOG.error(
                    "The API could not answer {}",
                    Words.printable(context.request().uri()),
                    context.failure());
            reply = Reply.error(500, "Tiercel failed to answer; its log says why");
        }
        reply.sendTo(context.response());
    }

    /** For what could not be read as HTTP at all. */
    static void refuse(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        Reply reply = malformed();
        if (cause instanceof TooLongHttpLineException) {
            reply = tooLong(414, "the request line");
        } else if (cause instanceof TooLongHttpHeaderException) {
            reply = tooLong(431, "the header section");
        }
        reply.sendTo(request.response().putHeader("Connection", "close"));
        request.connection().close();
    }

    private static Reply tooLong(int status, String part) {
        return Reply.error(status, part + " is longer than " + SIZE_LIMIT + " bytes");
    }

    private static Reply malformed() {
        return Reply.error(400, "the request is malformed: check its Host header, and each % in its URL");
    }

    private static Reply noRoute() {
        return Reply.error(404, "there is no such route; GET /api/v1 lists them");
    }
}
