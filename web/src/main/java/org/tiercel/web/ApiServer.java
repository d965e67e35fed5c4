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
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.HostPort;
import org.tiercel.core.Words;

/** Serves the HTTP API, the console and the metrics. */
public final class ApiServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
    private static final Duration IDLE = Duration.ofSeconds(30);
    private static final Duration START_OR_STOP = Duration.ofSeconds(30);

    private final Vertx vertx;
    private final BlockingCalls calls;
    private final List<Route> routes;
    private final HttpServer server;
    private final BlockingCalls trailed;
    private final BlockingCalls planning;
    private final BlockingCalls billing;
    private final Gate gate;
    private final ServerTls tls;

    private ApiServer(Vertx vertx, Access access, Backend backend, Metrics metrics, InstantSource clock)
            throws IOException {
        this.vertx = vertx;
        tls = new ServerTls(vertx, access.tls(), "http.tls");
        var options = tls.secure(new HttpServerOptions())
                .setHttp2ClearTextEnabled(false) // HTTP/2 has no Host header for SiteGuard to check.
                .setMaxInitialLineLength(Dispatcher.SIZE_LIMIT)
                .setMaxHeaderSize(Dispatcher.SIZE_LIMIT)
                .setIdleTimeout((int) IDLE.toSeconds());
        calls = new BlockingCalls(vertx, "the reconciler");
        trailed = new BlockingCalls(vertx, "Kafka or the reconciler");
        planning = new BlockingCalls(vertx, "the planner", IDLE.minusSeconds(2));
        billing = new BlockingCalls(vertx, "the ledger", IDLE.minusSeconds(2));
        gate = new Gate(vertx, access, backend.directory(), clock);
        routes = new Api(backend, gate, calls, trailed, planning, billing, metrics).routes();
        server = vertx.createHttpServer(options)
                .requestHandler(Dispatcher.router(vertx, routes, access, gate))
                .invalidRequestHandler(Dispatcher::refuse)
                .exceptionHandler(failure -> LOG.debug("A connection to the API broke", failure));
    }

    /** Returns once it listens. Port 0 takes any that is free. */
    public static ApiServer start(InetSocketAddress address, Access access, Backend backend, Metrics metrics)
            throws IOException {
        return start(address, access, backend, metrics, InstantSource.system());
    }

    static ApiServer start(
            InetSocketAddress address, Access access, Backend backend, Metrics metrics, InstantSource clock)
            throws IOException {
        String refusal = "cannot listen on " + HostPort.of(address.getHostString(), address.getPort()) + ": ";
        Optional<String> objection =
                address.isUnresolved() ? Optional.of("is not an address.") : access.objectionTo(address.getAddress());
        if (objection.isPresent()) {
            throw new IOException(refusal + "it " + objection.get());
        }
        var vertx = newVertx();

        try {
            var api = new ApiServer(vertx, access, backend, metrics, clock);
            finish(api.server.listen(SocketAddress.inetSocketAddress(address)));
            api.tls.keepFresh(api.server);
            return api;
        } catch (IOException e) {
            finish(vertx.close());
            String cause = Words.cause(e);
            throw new IOException(refusal
                    + (cause.contains("in use")
                            ? "the port is in use. Stop what has it, perhaps another Tiercel, or choose another port."
                            : cause));
        }
    }

    void renewCertificate() throws IOException {
        tls.renew(server);
    }

    public int port() {
        return server.actualPort();
    }

    List<Route> routes() {
        return routes;
    }

    @Override
    public void close() {
        tls.close();
        try {
            finish(vertx.close());
        } catch (IOException e) {
            LOG.warn("The API did not stop cleanly: {}", Words.cause(e));
        } finally {
            calls.close();
            trailed.close();
            planning.close();
            billing.close();
            gate.close();
        }
    }

    static void finish(Future<?> work) throws IOException {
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

    static Vertx newVertx() {
        return Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(2)
                .setInternalBlockingPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
    }
}
