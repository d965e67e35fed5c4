package org.tiercel.trials.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The lists of a cloud at rest, made up as they are asked for. Each server has a port, an allocation and one past
 * migration, and every other one a volume. There is one port more, whose server is gone.
 */
final class PaperCloud implements AutoCloseable {
    static final int SERVERS_PER_HOST = 50;

    private static final int PAGE = 1000;
    private static final int SERVER = 1;
    private static final int PORT = 2;
    private static final int VOLUME = 3;
    private static final int HOST = 4;
    private static final int OTHER = 5;
    private static final String THEN = "'2026-12-25T10:00:00Z'";
    private static final Pattern MARKER = Pattern.compile("marker=([\\w-]+)");

    private final HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final int hosts;
    private final int servers;

    PaperCloud(int hosts) throws IOException {
        this.hosts = hosts;
        servers = hosts * SERVERS_PER_HOST;
        http.createContext("/", this::serve);
        http.start();
    }

    Map<String, String> login() {
        return Map.of(
                "OS_AUTH_URL", url() + "/identity",
                "OS_USERNAME", "admin",
                "OS_PASSWORD", "paper",
                "OS_PROJECT_NAME", "admin");
    }

    private String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            var url = exchange.getRequestURI();
            byte[] body = answer(url.getPath(), String.valueOf(url.getQuery()))
                    .replace('\'', '"')
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().add("X-Subject-Token", "paper");
            exchange.sendResponseHeaders(exchange.getRequestMethod().equals("POST") ? 201 : 200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private String answer(String path, String query) {
        if (path.endsWith("/allocations")) {
            int host = number(path.split("/", -1)[3]);
            return IntStream.range(host * SERVERS_PER_HOST, (host + 1) * SERVERS_PER_HOST)
                    .mapToObj(n -> "'" + id(SERVER, n) + "': {'consumer_generation': 1, 'resources': {'VCPU': "
                            + (1 << n % 5) + ", 'MEMORY_MB': " + (2048 << n % 5) + ", 'DISK_GB': 160}}")
                    .collect(Collectors.joining(",", "{'allocations': {", "}}"));
        }
        return switch (path) {
            case "/identity/v3/auth/tokens" -> token();
            case "/compute/v2.1/" -> "{'version': {'id': 'v2.1', 'min_version': '2.1', 'version': '2.93'}}";
            case "/compute/v2.1/servers/detail" ->
                page(
                        "servers",
                        query.matches(".*(deleted|changes-since|vm_state).*") ? 0 : servers,
                        query,
                        this::server);
            case "/compute/v2.1/os-migrations" -> page("migrations", servers, query, this::migration);
            case "/compute/v2.1/os-hypervisors/detail" ->
                page(
                        "hypervisors",
                        hosts,
                        query,
                        n -> "{'id': '" + id(HOST, n) + "', 'service': {'host': " + host(n) + "}}");
            case "/compute/v2.1/os-services" ->
                all(
                        "services",
                        hosts,
                        n -> "{'host': " + host(n) + ", 'state': 'up', 'status': 'enabled', 'forced_down': false}");
            case "/placement/resource_providers" ->
                all(
                        "resource_providers",
                        hosts,
                        n -> "{'uuid': '%s', 'name': %s, 'root_provider_uuid': '%1$s'}"
                                .formatted(id(HOST, n), host(n)));
            case "/network/v2.0/ports" -> page("ports", servers + 1, query, this::port);
            case "/volumev3/volumes/detail" -> page("volumes", servers / 2, query, this::volume);
            case "/volumev3/attachments/detail" -> page("attachments", servers / 2, query, this::attachment);
            default -> "{'extensions': [], 'snapshots': [], 'services': []}";
        };
    }

    private String token() {
        return """
                {'token': {'issued_at': '2026-01-01T00:00:00Z', 'expires_at': '2026-01-01T01:00:00Z', 'project': {'id': 'p'},
                 'roles': [{'name': 'admin'}], 'catalog': [%s, %s, %s, %s]}}""".formatted(
                service("compute", "/v2.1"), service("placement", ""), service("network", ""), service("volumev3", ""));
    }

    private String service(String type, String version) {
        return "{'type': '%s', 'endpoints': [{'interface': 'public', 'region_id': 'One', 'url': '%s/%1$s%s'}]}"
                .formatted(type, url(), version);
    }

    private static String all(String key, int count, IntFunction<String> row) {
        return "{" + rows(key, 0, count, row) + "}";
    }

    private static String page(String key, int count, String query, IntFunction<String> row) {
        var marker = MARKER.matcher(query);
        int from = marker.find() ? number(marker.group(1)) + 1 : 0;
        int to = Math.min(count, from + PAGE);
        String link = ", '" + key + "_links': [{'rel': 'next', 'href': '/?marker=" + id(OTHER, to - 1) + "'}]";
        return "{" + rows(key, from, to, row) + (to < count ? link : "") + "}";
    }

    private static String rows(String key, int from, int to, IntFunction<String> row) {
        return IntStream.range(from, to).mapToObj(row).collect(Collectors.joining(",", "'" + key + "': [", "]"));
    }

    private String server(int n) {
        return "{'id': '" + id(SERVER, n) + "', 'name': 'batch-worker-" + n + "', 'tenant_id': " + project(n)
                + ", 'status': 'ACTIVE', 'OS-EXT-STS:vm_state': 'active', 'OS-EXT-STS:task_state': null,"
                + " 'OS-EXT-STS:power_state': 1, 'locked': false, 'OS-EXT-SRV-ATTR:host': " + host(n / SERVERS_PER_HOST)
                + ", 'created': " + THEN + ", 'os-extended-volumes:volumes_attached': ["
                + (n % 2 == 0 ? "{'id': '" + id(VOLUME, n / 2) + "'}" : "") + "]}";
    }

    private String migration(int n) {
        return "{'uuid': '" + id(OTHER, n) + "', 'instance_uuid': '" + id(SERVER, n)
                + "', 'migration_type': 'live-migration', 'status': 'completed', 'source_compute': " + host(0)
                + ", 'dest_compute': " + host(n / SERVERS_PER_HOST) + ", 'updated_at': " + THEN + "}";
    }

    private String port(int n) {
        return "{'id': '" + id(PORT, n) + "', 'name': '', 'project_id': " + project(n) + ", 'device_id': '"
                + id(SERVER, n) + "', 'device_owner': 'compute:nova', 'created_at': " + THEN + "}";
    }

    private String volume(int n) {
        return "{'id': '" + id(VOLUME, n) + "', 'name': 'data-" + n + "', 'status': 'in-use', 'size': 10,"
                + " 'os-vol-tenant-attr:tenant_id': " + project(2 * n)
                + ", 'os-vol-host-attr:host': 'storage@ceph#ceph', 'created_at': " + THEN + "}";
    }

    private String attachment(int n) {
        return "{'id': '" + id(OTHER, n) + "', 'volume_id': '" + id(VOLUME, n) + "', 'instance': '" + id(SERVER, 2 * n)
                + "', 'status': 'attached', 'attached_at': " + THEN + "}";
    }

    private static String host(int number) {
        return "'compute-" + number + ".cloud.example'";
    }

    private static String project(int server) {
        return "'" + id(OTHER, server % 5000).replace("-", "") + "'";
    }

    private static String id(int kind, int number) {
        return new UUID(kind, number).toString();
    }

    private static int number(String id) {
        return (int) UUID.fromString(id).getLeastSignificantBits();
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
