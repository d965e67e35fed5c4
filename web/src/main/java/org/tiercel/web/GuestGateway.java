package org.tiercel.web;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.HostPort;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.Guests;

/** Where guests call. It has a port and threads of its own, and none of the operator's routes. */
public final class GuestGateway implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GuestGateway.class);
    private static final int SIZE_LIMIT = 256 << 10;
    private static final Pattern PATH = Pattern.compile("/v1/(\\w{1,63})/(join|running|done|failed|needs/(\\w{1,63}))");
    private static final String TEXT = "text/plain; charset=utf-8";

    private final Vertx vertx = ApiServer.newVertx();
    private final BlockingCalls calls = new BlockingCalls(vertx, "ZooKeeper");
    private final Guests guests;
    private final HttpServer server;

    private GuestGateway(Guests guests) {
        this.guests = guests;
        var router = Router.router(vertx);
        router.route().handler(context -> {
            // The form is read here, so that its fields keep their case and their size.
            context.request().headers().remove("Content-Type");
            context.next();
        });
        router.route().handler(BodyHandler.create(false).setBodyLimit(SIZE_LIMIT));
        router.route().handler(this::serve).failureHandler(context -> {
            var error = context.failure() instanceof ApiError known
                    ? known
                    : context.statusCode() == 413
                            ? new ApiError(413, "its values are over 256 KiB")
                            : new ApiError(500, "Tiercel failed to answer");
            if (error.status() == 500) {
                LOG.debug("A guest could not be answered", context.failure());
            }
            new Reply(error.status(), TEXT, Buffer.buffer(error.getMessage())).sendTo(context.response());
        });
        server = vertx.createHttpServer(
                        new HttpServerOptions().setHttp2ClearTextEnabled(false).setIdleTimeout(30))
                .requestHandler(router)
                .exceptionHandler(failure -> LOG.debug("A guest's connection broke", failure));
    }

    public static GuestGateway start(InetSocketAddress address, Guests guests) throws IOException {
        var gateway = new GuestGateway(guests);
        try {
            ApiServer.finish(gateway.server.listen(SocketAddress.inetSocketAddress(address)));
            return gateway;
        } catch (IOException e) {
            gateway.close();
            throw new IOException("the guests' gateway cannot listen on "
                    + HostPort.of(address.getHostString(), address.getPort()) + ": " + Words.cause(e));
        }
    }

    public int port() {
        return server.actualPort();
    }

    private void serve(RoutingContext context) {
        var path = PATH.matcher(String.valueOf(context.request().path()));
        if (!path.matches()
                || !context.request().method().equals(path.group(3) == null ? HttpMethod.POST : HttpMethod.GET)) {
            throw new ApiError(404, "there is no such route");
        }
        String token = requireNonNullElse(context.request().getHeader("Authorization"), "")
                .replaceFirst("(?i)^Bearer +", "");
        Map<String, String> form =
                form(context.body().isEmpty() ? "" : context.body().asString("UTF-8"));

        calls.call(() -> {
                    try {
                        return answer(token, path, form);
                    } catch (Refusal refusal) {
                        throw refusal.why() == Refusal.Why.NOT_FOUND
                                ? new ApiError(401, String.valueOf(refusal.getMessage()))
                                : ApiError.of(refusal);
                    }
                })
                .onSuccess(reply -> reply.sendTo(context.response()))
                .onFailure(context::fail);
    }

    private Reply answer(String token, Matcher path, Map<String, String> form) throws Refusal {
        String component = path.group(1);
        switch (path.group(2)) {
            case "join" -> guests.join(token, component);
            case "running" -> guests.running(token, component);
            case "done" -> guests.done(token, component, form);
            case "failed" ->
                guests.failed(
                        token,
                        component,
                        form.getOrDefault("why", "it gave no reason"),
                        form.getOrDefault("output", ""));
            default -> {
                return guests.read(token, component, path.group(3))
                        .map(value -> Reply.text(TEXT, value))
                        .orElse(new Reply(202, TEXT, Buffer.buffer()));
            }
        }
        return Reply.text(TEXT, "");
    }

    /** A name that is given under {@code -} is empty unless it has a value too. */
    private static Map<String, String> form(String body) {
        var form = new HashMap<String, String>();
        try {
            var fields = QueryStringDecoder.builder()
                    .hasPath(false)
                    .semicolonIsNormalChar(true)
                    .build(body)
                    .parameters();
            fields.getOrDefault("-", List.of()).forEach(name -> form.put(name, ""));
            fields.forEach((name, values) -> form.put(name, values.get(0)));
        } catch (IllegalArgumentException e) {
            throw new ApiError(400, "the body is not a form");
        }
        form.remove("-");
        return form;
    }

    @Override
    public void close() throws IOException {
        calls.close();
        ApiServer.finish(vertx.close());
    }
}
