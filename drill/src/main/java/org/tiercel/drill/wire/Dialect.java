package org.tiercel.drill.wire;

import java.io.IOException;
import java.io.InputStream;

/** Reads one connection's protocol, and passes it on. Each method has a thread, and returns at the end of its side. */
interface Dialect {
    void relayRequests(InputStream fromClient) throws IOException;

    void relayAnswers(InputStream fromServer) throws IOException;
}
