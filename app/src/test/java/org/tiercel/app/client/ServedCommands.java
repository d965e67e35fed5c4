package org.tiercel.app.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.tiercel.bus.Json;
import org.tiercel.core.Trail;
import org.tiercel.core.spot.Spot;
import org.tiercel.web.Access;
import org.tiercel.web.ApiServer;
import org.tiercel.web.Backend;
import org.tiercel.web.Metrics;
import picocli.CommandLine;

/** Runs commands against a real API over a fake service. */
abstract class ServedCommands {
    final FakeService service = new FakeService();
    private ApiServer server;
    private final Trail trail = new Trail() {
        private final Map<String, Trail.Entry> entries = new ConcurrentHashMap<>();

        @Override
        public void write(Trail.Entry entry) {
            entries.put(entry.id(), entry);
        }

        @Override
        public void note(Trail.Entry entry) {
            write(entry);
        }

        @Override
        public Collection<Trail.Entry> entries() {
            return entries.values();
        }
    };

    record Run(int status, String out, String err) {
        JsonNode json() throws IOException {
            return Json.MAPPER.readTree(out);
        }
    }

    @BeforeEach
    void serve() throws IOException {
        server = ApiServer.start(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                access(),
                new Backend(service, service, service, trail, Optional::empty, null, Optional::empty, this::spot),
                new Metrics());
    }

    Access access() {
        return Access.OPEN;
    }

    Optional<Spot> spot() {
        return Optional.empty();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    String url() {
        return "http://127.0.0.1:" + server.port();
    }

    Run run(Object command, String... arguments) {
        return runAt(url(), command, arguments);
    }

    /** The URL, whose port varies, reads {@code URL} in the output. */
    static Run runAt(String url, Object command, String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of("--url", url), Stream.of(arguments))
                        .toArray(String[]::new));
        return new Run(status, out.toString().replace(url, "URL"), err.toString());
    }
}
