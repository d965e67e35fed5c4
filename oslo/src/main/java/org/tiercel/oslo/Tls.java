package org.tiercel.oslo;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Authorities;
import org.tiercel.core.Words;

/** TLS that always checks both the broker's certificate and its name. */
record Tls(SSLSocketFactory sockets) {
    /** @param caFile null trusts Java's own authorities */
    static Tls trusting(@Nullable Path caFile) throws IOException {
        return new Tls(Authorities.trusting(caFile).getSocketFactory());
    }

    Socket secure(Socket plain, TransportUrl.Host host) throws IOException {
        var socket = (SSLSocket) sockets.createSocket(plain, host.name(), host.port(), true);
        var parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        try {
            socket.startHandshake();
        } catch (IOException e) {
            throw new IOException("TLS failed (" + Words.cause(e) + ")");
        }
        return socket;
    }
}
