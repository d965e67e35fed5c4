package org.tiercel.web;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.HostPort;
import org.tiercel.core.Overview;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spy.LocalDoor;

/** Serves the HTTP API and the metrics, on loopback. */
public final class ApiServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
    private static final Duration IDLE = Duration.ofSeconds(30);
    private static final Duration START_OR_STOP = Duration.ofSeconds(30);

    private final Vertx vertx;
    private final SteeringCalls calls;
    private final List<Route> routes;
    private final HttpServer server;

    private ApiServer(
            Overview overview,
            Steering steering,
            Silencing silencing,
            Supplier<Optional<LocalDoor>> door,
            Metrics metrics) {
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(1)
                .setInternalBlockingPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
        calls = new SteeringCalls(vertx);
        routes = new Api(overview, steering, silencing, door, calls, metrics).routes();
        server = vertx.createHttpServer(new HttpServerOptions()
                        .setHttp2ClearTextEnabled(false) // HTTP/2 has no Host header for SiteGuard to check.
                        .setMaxInitialLineLength(Dispatcher.SIZE_LIMIT)
                        .setMaxHeaderSize(Dispatcher.SIZE_LIMIT)
                        .setIdleTimeout((int) IDLE.toSeconds()))
                .requestHandler(Dispatcher.router(vertx, routes))
                .invalidRequestHandler(Dispatcher::refuse)
                .exceptionHandler(failure -> LOG.debug("A connection to the API broke", failure));
    }

    /**
     * Returns once it listens. Port 0 takes any that is free.
     *
     * @param door must not block; empty while spies cannot report yet
     */
    public static ApiServer start(
            InetSocketAddress address,
            Overview overview,
            Steering steering,
            Silencing silencing,
            Supplier<Optional<LocalDoor>> door,
            Metrics metrics)
            throws IOException {
        String refusal = "cannot listen on " + HostPort.of(address.getHostString(), address.getPort()) + ": ";
        if (address.isUnresolved() || !address.getAddress().isLoopbackAddress()) {
            throw new IOException(refusal + "the API has no authentication, so it listens only on loopback");
        }
        var api = new ApiServer(overview, steering, silencing, door, metrics);
        try {
            finish(api.server.listen(SocketAddress.inetSocketAddress(address)));
            return api;
        } catch (IOException e) {
            api.close();
            String cause = Words.cause(e);
            throw new IOException(refusal
                    + (cause.contains("in use")
                            ? "the port is in use. Stop what has it, perhaps another Tiercel, or choose another port."
                            : cause));
        }
    }

    public int port() {
        return server.actualPort();
    }

    List<Route> routes() {
        return routes;
    }

    @Override
    public void close() {
        try {
            finish(vertx.close());
        } catch (IOException e) {
            LOG.warn("The API did not stop cleanly: {}", Words.cause(e));
        } finally {
            calls.close();
        }
    }

    private static void finish(Future<?> work) throws IOException {
        try {
            work.toCompletionStage().toCompletableFuture().get(START_OR_STOP.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } catch (TimeoutException e) {
            throw new IOException("it took longer than " + Words.of(START_OR_STOP), e);
        } catch (ExecutionException e) {
            throw new IOException(e);
        }
    }
}
