package org.tiercel.web;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Future;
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
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.HostPort;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.Guests;

/** Where guests call. It has a port and threads of its own, and none of the operator's routes. */
public final class GuestGateway implements AutoCloseable {
    /** How long a read waits for its value: less than proxies and the guests' curl allow. */
    public static final Duration HOLD = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(GuestGateway.class);
    private static final int SIZE_LIMIT = 256 << 10;
    private static final Pattern PATH = Pattern.compile("/v1/(\\w{1,63})/(join|running|done|failed|needs/(\\w{1,63}))");
    private static final String TEXT = "text/plain; charset=utf-8";

    private final BlockingCalls calls;
    private final WaitingGuests waiting;
    private final Vertx vertx;
    private final Guests guests;
    private final Duration hold;
    private final ServerTls tls;
    private final HttpServer server;

    private GuestGateway(Vertx vertx, Access.@Nullable Tls files, Duration hold, Guests guests) throws IOException {
        this.vertx = vertx;
        this.hold = hold;
        this.guests = guests;
        tls = new ServerTls(vertx, files, "stacks.gateway.tls");
        calls = new BlockingCalls(vertx, "ZooKeeper");
        waiting = new WaitingGuests(vertx);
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
        server = vertx.createHttpServer(tls.secure(new HttpServerOptions())
                        .setHttp2ClearTextEnabled(false)
                        .setIdleTimeout(30))
                .requestHandler(router)
                .exceptionHandler(failure -> LOG.debug("A guest's connection broke", failure));
    }

    public static GuestGateway start(InetSocketAddress address, Access.@Nullable Tls tls, Duration hold, Guests guests)
            throws IOException {
        var vertx = ApiServer.newVertx();
        try {
            var gateway = new GuestGateway(vertx, tls, hold, guests);
            ApiServer.finish(gateway.server.listen(SocketAddress.inetSocketAddress(address)));
            gateway.tls.keepFresh(gateway.server);
            return gateway;
        } catch (IOException e) {
            ApiServer.finish(vertx.close());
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

        String component = path.group(1);
        var answer = path.group(3) != null
                ? read(token, component, path.group(3), Instant.now().plus(hold))
                : tell(token, component, path.group(2), form);
        answer.onSuccess(reply -> reply.sendTo(context.response())).onFailure(context::fail);
    }

    private Future<Reply> read(String token, String component, String value, Instant until) {
        // Before the read, so that a value that comes during it is not missed.
        var news = waiting.await(value, Duration.between(Instant.now(), until).toMillis());
        return ask(() -> guests.read(token, component, value))
                .compose(found -> found.map(text -> Future.succeededFuture(Reply.text(TEXT, text)))
                        .orElseGet(() -> news.future()
                                .compose(published -> published
                                        ? read(token, component, value, until)
                                        : Future.succeededFuture(new Reply(202, TEXT, Buffer.buffer())))))
                .andThen(unused -> news.tryComplete(false));
    }

    private Future<Reply> tell(String token, String component, String what, Map<String, String> form) {
        return ask(() -> {
                    switch (what) {
                        case "join" -> guests.join(token, component);
                        case "running" -> guests.running(token, component);
                        case "done" -> guests.done(token, component, form);
                        default ->
                            guests.failed(
                                    token,
                                    component,
                                    form.getOrDefault("why", "it gave no reason"),
                                    form.getOrDefault("output", ""));
                    }
                    return Reply.text(TEXT, "");
                })
                .onSuccess(unused -> {
                    if (what.equals("done")) {
                        form.keySet().forEach(waiting::published);
                    }
                });
    }

    private <T> Future<T> ask(BlockingCalls.Call<T> call) {
        return calls.call(() -> {
            try {
                return call.run();
            } catch (Refusal refusal) {
                throw refusal.why() == Refusal.Why.NOT_FOUND
                        ? new ApiError(401, String.valueOf(refusal.getMessage()))
                        : ApiError.of(refusal);
            }
        });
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
        tls.close();
        calls.close();
        ApiServer.finish(vertx.close());
    }
}
