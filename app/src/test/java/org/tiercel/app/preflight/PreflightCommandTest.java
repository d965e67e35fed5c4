package org.tiercel.app.preflight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.service.Wiring;
import org.tiercel.bus.Json;
import org.tiercel.ingest.BusOptions;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.LoginRefusedException;
import org.tiercel.simulator.SimulatedCloud;
import picocli.CommandLine;

class PreflightCommandTest {
    private final SimulatedCloud cloud = SimulatedCloud.start(1, 2);
    private final Map<String, String> environment = new HashMap<>(cloud.environment());
    private final StringWriter out = new StringWriter();

    /** Bound and not listening, so it refuses connections and nothing else can take its port. */
    private final Socket closed = new Socket();

    private PreflightCommand.Buses buses = wiring -> List.of(cloud.broker());

    @TempDir
    Path folder;

    @BeforeEach
    void bind() throws IOException {
        closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    @AfterEach
    void stop() throws IOException {
        cloud.close();
        closed.close();
    }

    private int run(String busSettings, String... options) throws IOException {
        Path settings = Files.writeString(
                folder.resolve("tiercel.yaml"),
                "bus:\n  urls: ['rabbit://tiercel:hunter2@127.0.0.1:%d/']\n  %s\n"
                        .formatted(closed.getLocalPort(), busSettings));
        int status = new CommandLine(new PreflightCommand(environment, buses))
                .setOut(new PrintWriter(out))
                .execute(Stream.concat(Stream.of("--config", settings.toString()), Stream.of(options))
                        .toArray(String[]::new));
        assertThat(out.toString()).doesNotContain("hunter2", environment.get("OS_PASSWORD"));
        return status;
    }

    private List<String> lines(String result) {
        return out.toString()
                .lines()
                .filter(line -> line.startsWith(result + " "))
                .toList();
    }

    @Test
    void aHealthyCloudPassesAndIsLeftAsItWas() throws IOException {
        String id = cloud.boot("web", null);
        await().until(() -> cloud.describe(id).equals("ACTIVE"));

        assertThat(run("", "--json")).isZero();

        JsonNode report = Json.MAPPER.readTree(out.toString());
        assertThat(report.findValuesAsText("result")).containsOnly("ok");
        assertThat(report.findValuesAsText("name"))
                .containsExactly(
                        "identity",
                        "compute",
                        "services",
                        "servers",
                        "placement",
                        "bus",
                        "notifications",
                        "ping",
                        "ping",
                        "computes");
        assertThat(report.at("/policies/0").asText()).startsWith("rabbitmqctl set_policy -p / ");
        assertThat(cloud.mutations()).isEmpty();
    }

    @Test
    void missingNotificationsAreOnlyAWarningAndListeningOnlySendsNoPing() throws IOException {
        assertThat(run("topic: unused\n  listen-only: true")).isZero();
        assertThat(lines("warning")).singleElement().asString().contains("unused.info");
        assertThat(out.toString()).contains("topics = unused").doesNotContain("a ping");
    }

    @Test
    void anUnreachableApiIsOneLine() throws IOException {
        environment.put("OS_AUTH_URL", "http://127.0.0.1:" + closed.getLocalPort());

        assertThat(run("")).isEqualTo(3);
        assertThat(lines("unreachable")).singleElement().asString().contains("Keystone");
        assertThat(lines("failed")).isEmpty();
    }

    @Test
    void anUnreachableBrokerIsOneLine() throws IOException {
        buses = Wiring::brokers;

        assertThat(run("")).isEqualTo(3);
        assertThat(lines("unreachable")).singleElement().asString().contains("127.0.0.1:" + closed.getLocalPort());
        assertThat(lines("failed")).isEmpty();
    }

    @Test
    void aWrongPasswordIsAFailureAndNoOutage() throws IOException {
        environment.put("OS_PASSWORD", "not-the-right-one");

        assertThat(run("")).isEqualTo(1);
        assertThat(lines("failed")).singleElement().asString().contains("does not accept");
    }

    @Test
    void aPlainMemberFails() throws IOException {
        environment.putAll(cloud.environmentAsDemo());

        assertThat(run("")).isEqualTo(1);
        assertThat(lines("failed")).anyMatch(line -> line.contains("services") && line.contains("403"));
        assertThat(out.toString()).containsOnlyOnce("openstack role add");
    }

    @Test
    void aFenceDeviceThatCannotBeAskedFails() throws IOException {
        assertThat(run("listen-only: true\nfencing: {agent: ./absent, hosts: {c9: {options: {password: hunter2}}}}"))
                .isEqualTo(1);

        assertThat(lines("failed")).singleElement().asString().contains("fencing", "c9", "could not be run");
        assertThat(lines("warning")).anyMatch(line -> line.contains("no fence device for 2 computes"));
    }

    @Test
    void aRefusedLoginToTheBrokerIsAFailureAndNoOutage() throws IOException {
        buses = wiring -> List.of(new Broker() {
            @Override
            public String name() {
                return "mq";
            }

            @Override
            public Session open() throws IOException {
                throw new LoginRefusedException("in any words");
            }
        });

        assertThat(run("")).isEqualTo(1);
        assertThat(lines("failed")).singleElement().asString().contains("in any words");
        assertThat(out.toString()).contains("rabbitmqctl add_user tiercel", "rabbitmqctl set_permissions -p / tiercel");
    }

    @Test
    void aWrongExchangeFails() throws IOException {
        assertThat(run("exchange: other")).isEqualTo(1);
        assertThat(lines("failed")).singleElement().asString().contains("no exchange other");
    }

    @Test
    void anotherReaderOfTheTopicFailsUnlessItIsARunningTiercel() throws IOException {
        try (var session = cloud.broker().open()) {
            session.declare("tiercel.info");
            session.consume("tiercel.info");
            assertThat(run("")).isEqualTo(1);
            assertThat(lines("failed")).singleElement().asString().contains("something else reads");

            session.declare(BusOptions.TAP_QUEUE);
            session.consume(BusOptions.TAP_QUEUE);
            assertThat(run("")).isZero();
        }
    }
}
