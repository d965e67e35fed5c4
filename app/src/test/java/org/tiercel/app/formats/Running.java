package org.tiercel.app.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.tiercel.app.Main;
import org.tiercel.app.service.Observer;
import org.tiercel.app.service.Parts;
import org.tiercel.app.service.Service;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.bus.Json;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.simulator.SimulatedCloud;

/** A Tiercel on a simulated cloud, whose data folder is {@code data} in a folder of its own. */
final class Running implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Parts parts = new Parts();
    final SimulatedCloud cloud = parts.add(SimulatedCloud.start(7, 2));
    final Service service;

    Running(Path folder) throws Exception {
        try {
            service = Service.start(
                    SettingsReader.read(settings(folder)),
                    CloudConfig.load(null, cloud.environment()),
                    List.of(cloud.broker()),
                    new Observer() {},
                    parts);
            soon().until(service::isWatching);
        } catch (Exception e) {
            parts.close();
            throw e;
        }
    }

    private static Path settings(Path folder) throws IOException {
        return Files.writeString(folder.resolve("tiercel.yaml"), """
                bus: {urls: 'rabbit://127.0.0.1/'}
                http: {listen: '127.0.0.1:0'}
                spot: {flavors: {small: {min-price: 0.076, max-price: 0.084}}, look-every: 1s}
                """);
    }

    /** {@code backup} or {@code restore}. */
    static void command(String name, Path folder, Path file) throws IOException {
        assertThat(Main.commandLine().execute(name, "--config", settings(folder).toString(), file.toString()))
                .isZero();
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(2));
    }

    JsonNode items(String route) throws IOException, InterruptedException {
        return send(request(route)).get("items");
    }

    JsonNode post(String route, Object body) throws IOException, InterruptedException {
        return send(request(route)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(Json.MAPPER.writeValueAsString(body))));
    }

    private HttpRequest.Builder request(String route) {
        return HttpRequest.newBuilder(service.url().resolve("/api/v1/" + route)).timeout(Duration.ofMinutes(1));
    }

    private static JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        var response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 202);
        return Json.MAPPER.readTree(response.body());
    }

    @Override
    public void close() {
        parts.close();
    }
}
