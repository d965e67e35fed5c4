package org.tiercel.trials.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.app.service.Observer;
import org.tiercel.app.service.Parts;
import org.tiercel.app.service.Service;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.bus.AccessRefused;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.Event;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.simulator.SimulatedCloud;
import org.tiercel.trials.Demo;
import org.tiercel.trials.Tools;

/** A broker that denies whatever docs/external.md does not ask for. */
@Tag("long")
class SecuredKafkaTest implements Observer {
    private static final String PASSWORD = "hunter2 \"\\é;";
    private static final String OWN =
            "tls: {ca-file: ca.crt}, sasl: {mechanism: scram-sha-512, username: tiercel, password-file: password}";

    @TempDir
    static Path folder;

    private static Brokers brokers;
    private static Admin admin;

    private final Map<String, RepairRecord> repairs = new ConcurrentHashMap<>();

    @BeforeAll
    static void start() throws Exception {
        Certificates.makeIn(folder);
        Files.writeString(folder.resolve("password"), PASSWORD + "\n");
        brokers = new Brokers(folder, List.of("OPEN", "LOGIN", "MUTUAL", "CLEAR"), """
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:ANONYMOUS
                ssl.keystore.type=PEM
                ssl.keystore.location=%1$s/server.pem
                ssl.truststore.type=PEM
                ssl.truststore.location=%1$s/ca.crt
                listener.name.mutual.ssl.client.auth=required
                listener.name.login.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
                listener.name.login.plain.sasl.jaas.config=%2$s.plain.PlainLoginModule required user_plain="hunter2";
                listener.name.login.scram-sha-512.sasl.jaas.config=%2$s.scram.ScramLoginModule required;
                listener.name.clear.sasl.enabled.mechanisms=SCRAM-SHA-256
                listener.name.clear.scram-sha-256.sasl.jaas.config=%2$s.scram.ScramLoginModule required;
                """.formatted(
                        folder, "org.apache.kafka.common.security"));
        brokers.start(1);
        admin = Admin.create(Map.of("bootstrap.servers", brokers.address(1, "OPEN")));
        setPassword("tiercel", ScramMechanism.SCRAM_SHA_512, PASSWORD);
        setPassword("spies", ScramMechanism.SCRAM_SHA_512, "hunter22");
        setPassword("clear", ScramMechanism.SCRAM_SHA_256, "hunter2");
        var acls = rightsInTheManual();
        admin.createAcls(acls).all().get();
        soon().until(() ->
                admin.describeAcls(AclBindingFilter.ANY).values().get().size() == acls.size());
    }

    @AfterAll
    static void stop() {
        admin.close();
        brokers.close();
    }

    private static void setPassword(String user, ScramMechanism mechanism, String password) throws Exception {
        var change = new UserScramCredentialUpsertion(user, new ScramCredentialInfo(mechanism, 4096), password);
        admin.alterUserScramCredentials(List.of(change)).all().get();
    }

    /** Its rows are: user, kind of resource, name, operations. */
    private static List<AclBinding> rightsInTheManual() throws IOException {
        var acls = new ArrayList<AclBinding>();
        for (String row : Files.readAllLines(Tools.ROOT.resolve("docs/external.md"))) {
            if (row.matches("\\| `(tiercel|spies)` \\| .*")) {
                String[] cells = row.replace("`", "").split(" ?\\| ?", -1);
                var resource = new ResourcePattern(
                        ResourceType.valueOf(constant(cells[2])),
                        cells[3].replace("…", ""),
                        cells[3].endsWith("…") ? PatternType.PREFIXED : PatternType.LITERAL);
                for (String operation : cells[4].split(", ", -1)) {
                    acls.add(new AclBinding(
                            resource,
                            new AccessControlEntry(
                                    "User:" + cells[1],
                                    "*",
                                    AclOperation.valueOf(constant(operation)),
                                    AclPermissionType.ALLOW)));
                }
            }
        }
        return acls;
    }

    private static String constant(String word) {
        return word.replaceAll("(?<=.)([A-Z])", "_$1").toUpperCase(Locale.ROOT);
    }

    private static ConditionFactory soon() {
        return await().atMost(Demo.PATIENCE);
    }

    private static Kafka kafka(String address, String yaml) throws Exception {
        String text = "bus: {urls: 'rabbit://mq/'}\nkafka: {bootstrap-servers: '%s', %s}".formatted(address, yaml);
        return SettingsReader.parse("test", text, folder).external().kafka(address, "tiercel-lab");
    }

    @Override
    public void repair(RepairRecord repair) {
        repairs.put(repair.id(), repair);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LOGIN  | tls: {ca-file: ca.crt}, sasl: {mechanism: plain, username: plain, password: hunter2}
            CLEAR  | sasl: {mechanism: scram-sha-256, username: clear, password: hunter2}
            MUTUAL | tls: {ca-file: ca.crt, cert: tiercel.crt, key: tiercel.key}
            MUTUAL | tls: {ca-file: ca.crt, cert: spies.pem}
            """)
    void eachKindOfLoginGetsInAndIsToldWhatRightItLacks(String listener, String yaml) throws Exception {
        var kafka = kafka(brokers.address(1, listener), yaml);

        kafka.check();
        assertThatThrownBy(kafka::createTopics).hasMessageContaining("denies a right");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LOGIN  | tls: {ca-file: ca.crt}, sasl: {mechanism: plain, username: plain, password: hunter3} | refuses the login
            LOGIN  | tls: {ca-file: ca.crt}, sasl: {mechanism: scram-sha-512, username: tiercel, password: hunter3} | refuses the login
            CLEAR  | sasl: {mechanism: plain, username: plain, password: hunter2} | SCRAM-SHA-256
            OPEN   | sasl: {mechanism: plain, username: plain, password: hunter2} | takes no login
            MUTUAL | tls: {ca-file: stranger.crt, cert: tiercel.pem} | its certificate is not trusted
            MUTUAL | tls: {ca-file: ca.crt}                          | wants a client certificate
            MUTUAL | replicas: 1                                     | takes only TLS
            OPEN   | tls: {ca-file: ca.crt}                          | takes no TLS
            """)
    void aRefusalIsOneLine(String listener, String yaml, String reason) throws Exception {
        assertThatThrownBy(kafka(brokers.address(1, listener), yaml)::check)
                .isInstanceOf(AccessRefused.class)
                .message()
                .contains(reason)
                .doesNotContain("hunter")
                .hasLineCount(1);
    }

    @Test
    void aCertificateForAnotherNameIsNotTrusted() throws Exception {
        var kafka = kafka(brokers.address(1, "LOGIN").replace("127.0.0.1", "localhost"), OWN);

        assertThatThrownBy(kafka::check).hasMessageContaining("its certificate is not trusted");
    }

    @Test
    void aPublisherWhoseLoginWasRefusedWritesOnceTheClusterTakesIt() throws Exception {
        String address = brokers.address(1, "CLEAR");
        var security = kafka(address, "sasl: {mechanism: scram-sha-256, username: ANONYMOUS, password: next}")
                .security();
        new Kafka(brokers.address(1, "OPEN"), "later").createTopics();
        var tick = List.<Event>of(new Event.Tick(Instant.now(), List.of()));
        try (var publisher = new Publisher(new Kafka(address, "later", security, null))) {
            assertThatThrownBy(() -> publisher.to(Topic.EVENTS).publish(tick)).hasMessageContaining("Authentication");
            setPassword("ANONYMOUS", ScramMechanism.SCRAM_SHA_256, "next");

            soon().ignoreException(IOException.class)
                    .untilAsserted(() -> publisher.to(Topic.EVENTS).publish(tick));
        }
    }

    @Test
    void tiercelRepairsAndHearsItsSpiesWithNoOtherRights() throws Exception {
        try (var parts = new Parts()) {
            var zookeeper = parts.add(new SecuredZooKeeper(folder));
            zookeeper.start("hunter2");
            var cloud = parts.add(SimulatedCloud.start(7, 2));
            var environment = new HashMap<>(cloud.environment());
            environment.put("OS_CLOUD_NAME", "lab");
            Path file = Files.writeString(folder.resolve("tiercel.yaml"), """
                    bus: {urls: 'rabbit://127.0.0.1:%d/'}
                    http: {listen: '127.0.0.1:0'}
                    repairs: {default: auto}
                    webhooks: [{url: 'http://127.0.0.1:%1$d/'}]
                    kafka: {bootstrap-servers: '%s', %s,
                      spies: {sasl: {mechanism: scram-sha-512, username: spies, password: hunter22}}}
                    zookeeper:
                      connect: %s
                      tls: {ca-file: ca.crt, cert: tiercel.pem}
                      sasl: {username: tiercel, password: hunter2}
                    """.formatted(
                            Brokers.freePort(), brokers.address(1, "LOGIN"), OWN, zookeeper.tls()));
            String server = cloud.boot("web", "compute-1");

            Files.writeString(folder.resolve("password"), "hunter3");
            var refused = Tools.run(tiercel(environment, "run"));
            Files.writeString(folder.resolve("password"), PASSWORD);
            assertThat(refused.status()).isEqualTo(3);
            assertThat(refused.err().lines().filter(line -> !line.contains(" INFO ")))
                    .singleElement()
                    .asString()
                    .startsWith("tiercel: Cannot use Kafka at 127.0.0.1:")
                    .contains("refuses the login");
            assertThat(Tools.run(tiercel(environment, "preflight")).out())
                    .containsPattern("ok +kafka .*TLS, SCRAM-SHA-512 as tiercel")
                    .containsPattern("ok +zookeeper .*SASL as tiercel");

            var service = Service.start(
                    SettingsReader.read(file),
                    CloudConfig.load(null, environment),
                    List.of(cloud.broker()),
                    this,
                    parts);
            soon().until(service::isWatching);
            cloud.unbind("compute.compute-1");
            cloud.stop(server);
            soon().until(() -> service.traces().stream()
                    .flatMap(trace -> trace.timeline().stream())
                    .anyMatch(seen -> seen.text().startsWith("stop_instance was cast")));
            cloud.bind("compute.compute-1");
            soon().until(() -> repairs.values().stream().anyMatch(one -> one.state() == RepairRecord.State.VERIFIED));

            Tools.succeed(tiercel(environment, "enrol", "far"));
            Path far = spy(parts, "far", "pass: far.pass");
            Path near = spy(parts, "near", "host: near", "--url", service.url().toString());
            soon().until(() -> service.layer("spy:far").isPresent()
                    && service.layer("spy:near").isPresent());
            assertThat(Files.readString(far) + Files.readString(near)).doesNotContain("Orders cannot", "hunter");
            try (var asSpy = new Publisher(Pass.read(folder.resolve("far.pass")).kafka())) {
                assertThatThrownBy(
                                () -> asSpy.to(Topic.EVENTS).publish(List.of(new Event.Tick(Instant.now(), List.of()))))
                        .hasMessageContaining("Not authorized");
            }
        }
    }

    private static ProcessBuilder tiercel(Map<String, String> environment, String... arguments) {
        var command = new ArrayList<>(List.of(Tools.ROOT.resolve("tiercel").toString()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(environment);
        return builder;
    }

    /** Returns its log. */
    private static Path spy(Parts parts, String name, String setting, String... arguments) throws IOException {
        Files.writeString(
                folder.resolve(name + ".yaml"),
                "%s\ndata-dir: %s\nlisten: 127.0.0.1:%d\n".formatted(setting, name, Brokers.freePort()));
        Path log = folder.resolve(name + ".log");
        var command = tiercel(Map.of(), "spy", "--config", name + ".yaml");
        command.command().addAll(List.of(arguments));
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        parts.add(() -> process.destroyForcibly().waitFor());
        return log;
    }
}
