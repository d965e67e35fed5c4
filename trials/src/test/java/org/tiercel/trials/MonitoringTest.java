package org.tiercel.trials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One demo, a real Prometheus that scrapes it, and a real Alertmanager that it tells. */
class MonitoringTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path RULES = Tools.ROOT.resolve("dashboards/prometheus/rules.yml");

    @TempDir
    Path folder;

    private final List<String> notified = new CopyOnWriteArrayList<>();
    private HttpServer pager;

    @BeforeEach
    void listen() throws IOException {
        pager = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        pager.createContext("/", exchange -> {
            JSON.readTree(exchange.getRequestBody())
                    .path("alerts")
                    .forEach(alert -> notified.add(alert.path("status").asText() + " "
                            + alert.at("/annotations/summary").asText()));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        pager.start();
    }

    @AfterEach
    void stop() {
        pager.stop(0);
    }

    @Test
    @Tag("long")
    void aFaultIsAlertedAndResolvedAndFillsEveryDashboard() throws Exception {
        try (var alertmanager = alertmanager();
                var demo = Demo.start(
                        folder,
                        "--repairs",
                        "propose",
                        "--config",
                        Files.writeString(
                                        folder.resolve("demo.yaml"),
                                        "webhooks: [{url: '%s', format: alertmanager, severities: critical}]"
                                                .formatted(alertmanager.url()))
                                .toString());
                var prometheus = prometheus(demo)) {
            String fault = "web-1 is stuck in ACTIVE (powering-off)";
            await().atMost(Demo.PATIENCE)
                    .until(() -> notified.contains("firing " + fault)
                            && !demo.list("repairs?subject=web-1").isEmpty()
                            && hasData(prometheus, "tiercel_ready"));
            assertThat(notified).doesNotContain("resolved " + fault);

            demo.post("/api/v1/repairs/"
                    + demo.list("repairs?subject=web-1").get(0).path("id").asText() + "/approve");
            await().atMost(Demo.PATIENCE).until(() -> notified.contains("resolved " + fault));

            var unanswered = new ArrayList<>(queries(demo));
            assertThat(unanswered).hasSizeGreaterThan(40);
            await().atMost(Demo.PATIENCE).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
                for (String query : List.copyOf(unanswered)) {
                    if (hasData(prometheus, query)) {
                        unanswered.remove(query);
                    }
                }
                assertThat(unanswered).isEmpty();
            });
            assertThat(hasData(prometheus, "tiercel_no_such_metric")).isFalse();

            String metrics = demo.get("/metrics").body();
            Tools.succeed(new ProcessBuilder(Tools.find("promtool"), "check", "metrics")
                    .redirectInput(Files.writeString(folder.resolve("metrics"), metrics)
                            .toFile()));
            assertThat(Pattern.compile("tiercel_\\w+")
                            .matcher(Files.readString(RULES))
                            .results()
                            .map(match -> "# TYPE " + match.group() + " "))
                    .isNotEmpty()
                    .allMatch(metrics::contains);
            assertThat(prometheus.get("/api/v1/rules").findValuesAsText("health"))
                    .isNotEmpty()
                    .containsOnly("ok");
            assertThat(prometheus.get("/api/v1/alerts").findValuesAsText("state"))
                    .doesNotContain("firing");
            assertThat(notified).noneMatch(alert -> alert.contains("Resources on"));
        }
    }

    @Test
    void everyRuleHasItsTestsAndItsRunbook() throws Exception {
        Path tests = RULES.resolveSibling("rules.test.yml");
        Tools.succeed(new ProcessBuilder(Tools.find("promtool"), "check", "rules", RULES.toString()));
        Tools.succeed(new ProcessBuilder(Tools.find("promtool"), "test", "rules", tests.toString()));

        var names = Pattern.compile("alert: (\\w+)")
                .matcher(Files.readString(RULES))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(names).contains("TiercelQuiet").allSatisfy(name -> {
            assertThat(tests).content().contains(name + " fires", name + " stays quiet");
            assertThat(RULES).content().contains("docs/runbooks.md#" + name.toLowerCase(Locale.ROOT) + "\n");
            assertThat(Tools.ROOT.resolve("docs/runbooks.md")).content().contains("## " + name + "\n");
        });
    }

    private Server alertmanager() throws Exception {
        return Server.start(
                "alertmanager",
                folder,
                """
                route: {receiver: pager, group_by: [cloud, cause], group_wait: 0s, group_interval: 1s}
                receivers: [{name: pager, webhook_configs: [{url: 'http://127.0.0.1:%d/'}]}]
                """.formatted(pager.getAddress().getPort()),
                "--cluster.listen-address=",
                "--storage.path=" + folder.resolve("alerts"));
    }

    private Server prometheus(Demo demo) throws Exception {
        return Server.start(
                "prometheus",
                folder,
                """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                scrape_configs: [{job_name: tiercel, static_configs: [{targets: ['%s']}]}]
                """.formatted(RULES, URI.create(demo.url()).getAuthority()),
                "--storage.tsdb.path=" + folder.resolve("series"));
    }

    /** With Grafana's variables filled in as Grafana would. */
    private static List<String> queries(Demo demo) throws IOException {
        var queries = new ArrayList<String>();
        for (Path file : DashboardSchemaTest.dashboards()) {
            JsonNode dashboard = JSON.readTree(file.toFile());
            queries.addAll(dashboard.findValuesAsText("expr"));
            queries.add(dashboard
                    .at("/templating/list/1/query")
                    .asText()
                    .replaceFirst("label_values\\((.*), (.*)\\)", "$1{$2!=''}"));
            assertThat(dashboard.findValues("datasource"))
                    .allMatch(source -> source.path("uid").asText().equals("${datasource}"));
        }
        return queries.stream()
                .distinct()
                .map(query -> query.replace("$instance", URI.create(demo.url()).getAuthority())
                        .replaceAll("\\$__(rate_interval|interval|range)", "1m"))
                .toList();
    }

    private static boolean hasData(Server prometheus, String query) throws IOException {
        return prometheus
                .get("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
                .at("/data/result")
                .valueStream()
                .anyMatch(series -> !series.at("/value/1").asText().matches("NaN|.Inf"));
    }
}
