package org.tiercel.app.settings;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.alerts.Target;
import org.tiercel.core.BadInput;
import org.tiercel.core.Operation;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.rules.Learning;
import org.tiercel.rules.Limits;

class SettingsReaderTest {
    private static final String URL = "rabbit://tiercel:hunter2@127.0.0.1:5672/";
    private static final String BUS = "bus:\n  urls: " + URL + "\n";
    private static final Path ROOT = Path.of(System.getProperty("tiercel.root"));

    @TempDir
    Path folder;

    @Test
    void fixesEveryDeadlineWhereLearningIsOff() throws Exception {
        assertThat(parse(BUS + "detection: {learning: {enabled: false, least: 1m, most: 20m}}")
                        .detection()
                        .learning())
                .isEqualTo(new Learning(Set.of(Operation.values()), ofMinutes(1), ofMinutes(20)));
    }

    @Test
    void readsHowOftenToSurvey() throws Exception {
        assertThat(parse(BUS).audit().every()).isEqualTo(ofMinutes(10));
        assertThat(parse(BUS + "audit: {every: 90s}").audit().every()).isEqualTo(ofSeconds(90));
        for (String never : List.of("off", "OFF", "'off'", "false")) {
            assertThat(parse(BUS + "audit: {every: " + never + "}").audit().every())
                    .isNull();
        }
        for (String bad : List.of("on", "often", "10", "0s", "-1m")) {
            assertThatThrownBy(() -> parse(BUS + "audit: {every: " + bad + "}"), bad)
                    .isInstanceOf(BadInput.class)
                    .hasMessageContaining("audit.every");
        }
    }

    @Test
    void fillsInTheDefaults() throws Exception {
        Settings settings = parse(BUS);

        assertThat(settings.bus())
                .isEqualTo(new Settings.Bus(
                        List.of(URL), "tiercel", false, "nova", "openstack", false, null, false, ofSeconds(5), 30));
        assertThat(settings.api()).isEqualTo(new Settings.Api(20, ofSeconds(30), ofMinutes(5)));
        assertThat(settings.dataDir()).isEqualTo(folder.resolve("data"));
        assertThat(settings.listen()).hasToString("/127.0.0.1:9474");
        assertThat(settings.detection())
                .isEqualTo(new Settings.Detection(Limits.DEFAULT.slowAfter(), 1, 20, 5, Learning.DEFAULT));
        assertThat(settings.repairs().modes()).containsOnlyKeys(RepairKind.values());
        assertThat(settings.repairs().modes())
                .allSatisfy((kind, mode) ->
                        assertThat(mode).isEqualTo(kind == RepairKind.REDELIVER ? RepairMode.OFF : RepairMode.PROPOSE));
        assertThat(settings.repairs().perMinute()).isEqualTo(10);
        assertThat(settings.repairs().maxIntentAge()).isEqualTo(ofMinutes(15));
        assertThat(settings.repairs().recovery()).isEqualTo(Recovery.DEFAULT);
        assertThat(settings)
                .extracting(Settings::cloud, Settings::kafka, Settings::zookeeper)
                .containsOnlyNulls();
    }

    @Test
    void theExampleShowsTheDefaults() throws Exception {
        assertThat(parse(Files.readString(ROOT.resolve("tiercel.example.yaml"))))
                .isEqualTo(parse("cloud: mycloud\n" + BUS.replace("hunter2", "secret")));
    }

    @Test
    void readsEverySetting() throws Exception {
        Path ca = Files.writeString(folder.resolve("ca.pem"), "");

        Settings settings = parse("""
                cloud: 007
                bus:
                  urls: [rabbit://tiercel:hunter2@127.0.0.1:5672/, rabbit://127.0.0.1/cell1]
                  topic: notifications
                  exchange: compute
                  quorum-queues: yes
                  ca-file: ca.pem
                  Listen-Only: TRUE
                  ping-every: 1.5s
                  pings-per-second: 7
                api: {calls-per-second: 8, timeout: 500ms, list-every: 1h30m}
                data-dir: state/../kept
                http: {listen: "[::1]:0"}
                kafka: {bootstrap-servers: ["k1:9092", "k2:9092, k3:9092"]}
                zookeeper: {connect: "z1:2181, z2/tiercel"}
                detection: {slow-after: {stop: 2 min}, build-slots: 10}
                repairs:
                  default: auto
                  fail-build: off
                  per-minute: 3
                  max-intent-age: 1d
                  brake: {requests: 40, services: 2}
                webhooks:
                  - {url: "https://example.org/hunter2", format: standard, secret: whsec_hunter22}
                  - url: http://127.0.0.1:9000/hook
                """);

        assertThat(settings.cloud()).isEqualTo("007");
        assertThat(settings.bus())
                .isEqualTo(new Settings.Bus(
                        List.of(URL, "rabbit://127.0.0.1/cell1"),
                        "notifications",
                        true,
                        "compute",
                        "openstack",
                        true,
                        ca,
                        true,
                        Duration.ofMillis(1500),
                        7));
        assertThat(settings.api()).isEqualTo(new Settings.Api(8, Duration.ofMillis(500), ofMinutes(90)));
        assertThat(settings.dataDir()).isEqualTo(folder.resolve("kept"));
        assertThat(settings.listen()).hasToString("/[0:0:0:0:0:0:0:1]:0");
        assertThat(settings.kafka()).isEqualTo("k1:9092,k2:9092,k3:9092");
        assertThat(settings.zookeeper()).isEqualTo("z1:2181,z2/tiercel");
        assertThat(settings.detection().slowAfter()).containsEntry(Operation.STOP, ofMinutes(2));
        assertThat(settings.detection().learning().fixed()).containsExactly(Operation.STOP);
        assertThat(settings.detection())
                .extracting(
                        Settings.Detection::buildSlots,
                        Settings.Detection::massRequests,
                        Settings.Detection::massServices)
                .containsExactly(10, 40, 2);
        assertThat(settings.repairs().modes())
                .containsEntry(RepairKind.FINISH_STOP, RepairMode.AUTO)
                .containsEntry(RepairKind.FAIL_BUILD, RepairMode.OFF)
                .containsEntry(RepairKind.REDELIVER, RepairMode.OFF)
                .containsEntry(RepairKind.DELETE_BUILD_REQUEST, RepairMode.PROPOSE);
        assertThat(settings.repairs().perMinute()).isEqualTo(3);
        assertThat(settings.repairs().maxIntentAge()).isEqualTo(Duration.ofDays(1));
        assertThat(settings.webhooks())
                .containsExactly(
                        new Settings.Webhook(
                                URI.create("https://example.org/hunter2"),
                                "whsec_hunter22",
                                Target.Format.STANDARD,
                                Target.Route.ALL,
                                null,
                                null),
                        new Settings.Webhook(
                                URI.create("http://127.0.0.1:9000/hook"),
                                null,
                                Target.Format.STANDARD,
                                Target.Route.ALL,
                                null,
                                null));
        assertThat(settings.toString()).doesNotContain("hunter2");
    }

    @Test
    void listsEveryProblemInOrder() {
        assertThatThrownBy(() -> parse("""
                        repairs:
                          defualt: auto
                          finish-stop: propse
                        data_dir: x
                        api: {timeout: 30}
                        topic: a
                        repairs: {}
                        """)).hasMessage("""
                        tiercel.yaml has 7 problems:
                          line 2: repairs.defualt is not a setting. Did you mean repairs.default?
                          line 3: repairs.finish-stop is propse, but must be one of off, propose, auto. Did you mean propose?
                          line 4: data_dir is not a setting. Did you mean data-dir?
                          line 5: api.timeout is 30, but needs a unit, as in 30s or 30m.
                          line 6: topic is not a setting. Did you mean bus.topic?
                          line 7: repairs is already set on line 1.
                          bus.urls is missing. Give Nova's transport_url, as in rabbit://user:password@host:5672/.""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '  listen-only: ture'                            | bus.listen-only is ture, but must be true or false
            '  topic:'                                       | bus.topic has no value
            '  topic: rabbit://a:hunter2@b/'                 | bus.topic must be one name
            '  ca-file: none.pem'                            | bus.ca-file does not name a file
            '  pings-per-second: 0'                          | whole number from 1
            '  pings-per-second: 99999999999'                | whole number from 1
            '  ping-every: 0s'                               | from 100ms to 365d
            '  ping-every: 5 months'                         | must be a duration
            bus.topic: a                                     | must be nested
            repairs: auto                                    | repairs must hold `key: value` lines
            repairs: {default: [auto]}                       | must be a single value
            repairs: {delete-build-request: auto}            | cannot be auto
            repairs: {release-floating-ip: auto}             | cannot be auto
            http: {listen: "0.0.0.0:9474"}                   | anyone who reached it
            http: {listen: "[::]:9474"}                      | anyone who reached it
            http: {listen: "127.0.0.1.example.org:9474"}     | must have an IP address
            http: {listen: "127.0.0.1:70000"}                | port from 0 to 65535
            kafka: {bootstrap-servers: kafka-1}              | must list hosts and ports
            zookeeper: {connect: "zk:2181//a"}               | plain path
            webhooks: {url: "http://a/"}                     | must be a list
            webhooks: [{format: standard}]                   | webhooks[1].url is missing
            webhooks: [{url: "ftp://a/hunter2"}]             | http or https
            webhooks: [{url: "http://u:hunter2@a/"}]         | must not hold a user
            webhooks: [{url: "http://a/"}, {url: "http://A/"}] | webhooks[2].url is the same as on line 3
            webhooks: [{url: "http://a/", format: slak}]     | Did you mean slack?
            webhooks: [{url: "http://a/", kinds: [orfan]}]   | Did you mean orphan?
            webhooks: [{url: "http://a/", severities: []}]   | is an empty list
            http: {tokens: []}                               | would let everyone in
            http: {tokens: [{name: a, role: viewer}]}        | or token-file must be given
            http: {tokens: [{name: a, role: viewer, sha256: hunter2}]} | digest, not the token
            http: {keystone: {}}                             | project is missing
            http: {public-url: "https://a/tiercel"}          | with no path
            webhooks: [{url: "http://a/", secret: hunter2}]  | whsec_ and then base64
            webhooks: [{url: "http://a/", secret: whsec_}]   | whsec_ and then base64
            detection: {learning: {least: 3h}}               | detection.learning.least leaves no room
            webhooks: [{url: "http://a/", whsec_hunter2}]    | This is not a setting
            """)
    void refuses(String line, String message) {
        assertThatThrownBy(() -> parse(BUS + line))
                .hasMessageStartingWith("tiercel.yaml has 1 problem:\n  line 3: ")
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            urls: []                                                        | is an empty list
            urls: amqp://u:hunter2@a/                                       | bus.urls must begin with rabbit://
            urls: ["rabbit://u:hunter2@a/", "rabbit://b,A:5672"]            | bus.urls[2] names the same broker
            urls: rabbit://a/, topic: notifications, shared-topic: false    | would take their messages
            urls: "rabbit://u:hunter2@a/                                    | line 1, column 13: a quote
            urls: "rabbit://u:\\hunter2@a/"                                 | Use single quotes
            urls: *hunter2                                                  | not valid YAML
            urls: !hunter2 a                                                | Put quotes around it
            """)
    void refusesABus(String entries, String message) {
        assertThatThrownBy(() -> parse("bus: {" + entries + "}"))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileFromWindows(String encoding) throws Exception {
        String text = "\uFEFF---\n" + BUS + "\n\n";
        Path file = Files.writeString(folder.resolve("a.yaml"), text.replace("\n", "\r\n"), Charset.forName(encoding));

        assertThat(SettingsReader.read(file)).isEqualTo(parse(BUS));
    }

    @Test
    void namesWhatCameAlongFromAWebPage() {
        assertThatThrownBy(() -> parse("```yaml\n" + BUS + "```")).hasMessageContaining("line 1 is a Markdown fence");
        assertThatThrownBy(() -> parse("cloud:\u00a0lab\n" + BUS)).hasMessageContaining("line 1 has a no-break space");
    }

    @Test
    void refusesWhatIsTooLargeOrDeepOrEndless() throws Exception {
        Path large = Files.writeString(folder.resolve("large.yaml"), "#".repeat(2 << 20));

        assertThatThrownBy(() -> SettingsReader.read(large)).hasMessageContaining("larger than the limit");
        assertThatThrownBy(() -> parse("[".repeat(10_000))).hasMessageContaining("30 levels");
        assertThatThrownBy(() -> parse("bus: &a {<<: *a, urls: *a}")).hasMessageContaining("must be a single value");
        assertThatThrownBy(() -> parse(BUS + "---\n" + BUS)).hasMessageContaining("second YAML document");
    }

    @Test
    void theManualDescribesOnlyRealSettings() throws Exception {
        List<String> names = Pattern.compile(
                        "`((?:api|bus|detection|repairs|fencing|http|kafka|zookeeper)\\.[a-z.-]+)`")
                .matcher(Files.readString(ROOT.resolve("docs/settings.md")))
                .results()
                .map(name -> name.group(1))
                .toList();

        assertThat(names).isNotEmpty().allSatisfy(name -> {
            String yaml = name.replace(".", ": {") + ": " + "}".repeat(name.split("\\.", -1).length - 1);
            assertThatThrownBy(() -> parse(yaml)).hasMessageContaining(name + " has no value");
        });
    }

    private Settings parse(String yaml) throws BadInput {
        return SettingsReader.parse("tiercel.yaml", yaml, folder);
    }

    @Test
    void aGatewayWithTlsIsReachedByHttps() throws Exception {
        Path pem = Files.writeString(
                folder.resolve("both.pem"), "-----BEGIN CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----\n");
        String tls = "tls: {cert: '%1$s', key: '%1$s'}".formatted(pem);
        String gateway = BUS + "stacks: {gateway: {listen: '192.0.2.1:9477', %s}}";

        assertThat(parse(gateway.formatted("")).stacks().url()).hasToString("http://192.0.2.1:9477");
        assertThat(parse(gateway.formatted(tls)).stacks().url()).hasToString("https://192.0.2.1:9477");
        assertThatThrownBy(() -> parse(gateway.formatted(tls + ", url: 'http://192.0.2.1:9477'")))
                .hasMessageContaining("stacks.gateway.url must begin with https://");
    }
}
