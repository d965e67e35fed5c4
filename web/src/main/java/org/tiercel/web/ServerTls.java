package org.tiercel.web;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Worker;

/** Gives one server its certificate, and a new one when the files change. With no files it does nothing. */
final class ServerTls implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);
    private static final Duration RENEW_EVERY = Duration.ofMinutes(1);

    private final Vertx vertx;
    private final Access.@Nullable Tls files;
    private final String setting;
    private @Nullable ServerIdentity identity;
    private @Nullable Worker renewer;

    /** @param setting the one that names the files */
    ServerTls(Vertx vertx, Access.@Nullable Tls files, String setting) {
        this.vertx = vertx;
        this.files = files;
        this.setting = setting;
    }

    HttpServerOptions secure(HttpServerOptions options) throws IOException {
        if (files == null) {
            return options;
        }
        identity = ServerIdentity.read(files);
        return options.setSsl(true).setUseAlpn(false).setKeyCertOptions(identity.options(vertx, setting));
    }

    /** Once it listens. */
    void keepFresh(HttpServer server) {
        if (files != null) {
            renewer = Worker.start("reading " + setting + " again", RENEW_EVERY, () -> renew(server));
        }
    }

    /** Files that cannot be used leave the old certificate in place. */
    synchronized void renew(HttpServer server) throws IOException {
        var now = ServerIdentity.read(requireNonNull(files));
        if (!now.equals(identity)) {
            ApiServer.finish(server.updateSSLOptions(
                    new ServerSSLOptions().setUseAlpn(false).setKeyCertOptions(now.options(vertx, setting))));
            identity = now;
            LOG.info("Now shows the new certificate in {}", setting);
        }
    }

    @Override
    public void close() {
        if (renewer != null) {
            renewer.close();
        }
    }
}
