package org.tiercel.reconciler;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.client.ConnectStringParser;
import org.tiercel.bus.AccessRefused;
import org.tiercel.core.Authorities;
import org.tiercel.core.Words;

/** Finds out whether an ensemble lets Tiercel in. ZooKeeper's client itself only tries again, and does not say why. */
record EnsembleAccess(Ensemble ensemble) {
    static final String LOGIN_REFUSED = "it refuses the login. Check zookeeper.sasl, and that the servers have that"
            + " user and run with -Dzookeeper.fips-mode=false";

    private static final int PATIENCE_MILLIS = 6000;
    private static final int PROBE_MILLIS = 2000;

    void check() throws IOException, InterruptedException {
        var security = ensemble.security();
        switch (readRoot()) {
            case OK, NONODE -> {}
            case NOAUTH ->
                throw new AccessRefused("/%s belongs to another login. Check zookeeper.sasl or zookeeper.digest"
                        .formatted(ensemble.root()));
            case AUTHFAILED, SESSIONCLOSEDREQUIRESASLAUTH ->
                throw new AccessRefused(security.usesSasl() ? LOGIN_REFUSED : "it wants a login. Set zookeeper.sasl");
            default -> {
                var tls = security.tls();
                if (tls == null) {
                    throw new IOException("it does not answer. It may be down, or want zookeeper.tls");
                }
                shakeHands(tls);
                throw new IOException("it does not answer. It may be down, or take no TLS on that port");
            }
        }
    }

    private Code readRoot() throws IOException, InterruptedException {
        var outcome = new CompletableFuture<Code>();
        var connected = new CompletableFuture<Void>();
        var zookeeper = ensemble.security().open(ensemble.connectString(), PATIENCE_MILLIS, event -> {
            if (event.getState() == KeeperState.AuthFailed) {
                outcome.complete(Code.AUTHFAILED);
            }
            if (event.getState() == KeeperState.AuthFailed || event.getState() == KeeperState.SyncConnected) {
                connected.complete(null);
            }
        });
        try {
            connected.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            zookeeper.getData(
                    "/" + ensemble.root(),
                    false,
                    (code, path, context, data, stat) -> {
                        // A refused login also cuts the connection, and the event that says so may come second.
                        if (Code.get(code) != Code.CONNECTIONLOSS) {
                            outcome.complete(Code.get(code));
                        }
                    },
                    null);
            return outcome.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return Code.CONNECTIONLOSS;
        } finally {
            zookeeper.close();
        }
    }

    /** Throws only if no server passes, and one fails on a certificate. */
    private void shakeHands(EnsembleSecurity.Tls tls) throws IOException {
        var sockets = Authorities.trusting(tls.caFile(), tls.identity()).getSocketFactory();
        AccessRefused refusal = null;
        for (var server : new ConnectStringParser(ensemble.connectString()).getServerAddresses()) {
            try (var socket = (SSLSocket) sockets.createSocket()) {
                var parameters = socket.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                socket.setSSLParameters(parameters);
                socket.connect(new InetSocketAddress(server.getHostString(), server.getPort()), PROBE_MILLIS);
                socket.setSoTimeout(PROBE_MILLIS);
                socket.startHandshake();
                if (isKeptOpen(socket)) {
                    return;
                }
            } catch (SSLException e) {
                if (e.getCause() instanceof CertificateException
                        || Words.cause(e).contains("certificate")) {
                    refusal = AccessRefused.inHandshake("zookeeper", e);
                }
            } catch (IOException e) {
                // The next may answer.
            }
        }
        if (refusal != null) {
            throw refusal;
        }
    }

    /** In TLS 1.3 a server refuses the client's certificate only after the handshake. */
    private static boolean isKeptOpen(SSLSocket socket) throws IOException {
        try {
            return socket.getInputStream().read() >= 0;
        } catch (SocketTimeoutException e) {
            return true;
        }
    }
}
