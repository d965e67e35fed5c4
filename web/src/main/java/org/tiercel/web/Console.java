package org.tiercel.web;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The console's files. They hold no data, so anyone may fetch them. */
final class Console {
    private static final Pattern FILE = Pattern.compile("[a-z-]{1,40}\\.(html|js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    /** Trusted types make the browser itself refuse to turn text into markup. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private final Map<String, Reply> files = new ConcurrentHashMap<>();

    List<Route> routes() {
        return List.of(
                Route.get("/", request -> serve("index.html")).open(),
                Route.get("/console/{id}", request -> serve(request.id())).open());
    }

    private Future<Reply> serve(String name) {
        return succeededFuture(files.computeIfAbsent(name, Console::load));
    }

    private static Reply load(String name) {
        var parts = FILE.matcher(name);
        try (var file = parts.matches() ? Console.class.getResourceAsStream("console/" + name) : null) {
            if (file == null) {
                throw new ApiError(404, "the console has no file " + ApiError.quote(name));
            }
            return new Reply(
                    200, TYPES.get(parts.group(1)) + "; charset=utf-8", Buffer.buffer(file.readAllBytes()), POLICY);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
