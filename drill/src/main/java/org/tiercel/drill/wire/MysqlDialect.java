package org.tiercel.drill.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A message is a transaction that writes, named by its first write, and answered when its commit is. SQL bears no
 * request id, so any such transaction counts that comes from a service which the request has reached.
 */
final class MysqlDialect implements Dialect {
    private static final int HEADER = 4;
    private static final byte QUERY = 3;
    private static final int START = 200;
    private static final Pattern WRITE =
            Pattern.compile("(?i)\\s*(INSERT|UPDATE|DELETE)\\s+(?:INTO\\s+|FROM\\s+)?`?(\\w+)");

    /** The services write these by the clock, or at any login. */
    private static final Set<String> ROUTINE = Set.of("services", "agents", "workers", "compute_nodes", "user");

    private final Link link;
    private @Nullable Message transaction;

    MysqlDialect(Link link) {
        this.link = link;
    }

    @Override
    public void relayRequests(InputStream fromClient) throws IOException {
        try {
            for (byte[] header = fromClient.readNBytes(HEADER);
                    header.length == HEADER;
                    header = fromClient.readNBytes(HEADER)) {
                int length = (header[0] & 0xff) | (header[1] & 0xff) << 8 | (header[2] & 0xff) << 16;
                byte[] packet = Arrays.copyOf(header, HEADER + length);
                new DataInputStream(fromClient).readFully(packet, HEADER, length);
                if (header[3] == 0 && length > 0 && packet[HEADER] == QUERY) {
                    note(new String(packet, HEADER + 1, Math.min(length - 1, START), ISO_8859_1));
                }
                link.toServer(packet);
            }
        } finally {
            abandon();
        }
    }

    private void note(String statement) throws IOException {
        if (transaction == null) {
            begin(statement);
        } else if (statement.equalsIgnoreCase("COMMIT")) {
            link.expectAnswer(transaction);
            transaction = null;
        } else if (statement.equalsIgnoreCase("ROLLBACK")) {
            abandon();
        }
    }

    private void begin(String statement) throws IOException {
        Flow watched = link.flow();
        Matcher write = WRITE.matcher(statement);
        if (watched != null && write.lookingAt() && !ROUTINE.contains(write.group(2))) {
            Service sender = link.caller().filter(watched::engages).orElse(null);
            if (sender != null) {
                transaction = link.send(
                        watched,
                        sender,
                        Place.Kind.SQL,
                        write.group(1).toUpperCase(Locale.ROOT) + " " + write.group(2));
            }
        }
    }

    private void abandon() {
        if (transaction != null) {
            transaction.close();
            transaction = null;
        }
    }

    @Override
    public void relayAnswers(InputStream fromServer) throws IOException {
        link.relayAnswers(fromServer);
    }
}
