package org.tiercel.app.timeouts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.rules.timeouts.Project;
import org.tiercel.rules.timeouts.Setting;

/** Each rule against a cloud of four hosts whose timeouts agree. */
class TimeoutRulesTest {
    private static final List<String> FILES =
            List.of("controller/nova.conf", "compute/nova.conf", "cinder.conf", "neutron.conf");
    private static final String DATABASE = "[database]\nconnection = mysql+pymysql://u:p@db/d\n";

    @TempDir
    Path folder;

    private void bare() throws IOException {
        Audited.write(folder, "controller/nova.conf", DATABASE + DATABASE.replace("[", "[api_"));
        Audited.write(folder, "compute/nova.conf", "[DEFAULT]\ncompute_driver = libvirt.LibvirtDriver\n");
        Audited.write(folder, "cinder.conf", DATABASE);
        Audited.write(folder, "neutron.conf", DATABASE);
    }

    private void add(String file, String section, String line) throws IOException {
        Files.writeString(folder.resolve(file), "\n[" + section + "]\n" + line + "\n", StandardOpenOption.APPEND);
    }

    private Audited audit() {
        return Audited.of("--json", folder);
    }

    private void assertPastingSettles() throws IOException {
        audit().paste();
        Audited after = audit();
        assertThat(after.findings()).isEmpty();
        assertThat(after.status()).as(after.err()).isZero();
    }

    @Test
    void defaultsLackTimeoutsButContradictNothing() throws IOException {
        bare();

        Audited audited = audit();

        assertThat(audited.status()).isEqualTo(1);
        assertThat(audited.json().get("items")).allSatisfy(finding -> {
            assertThat(finding.get("kind").asText()).isEqualTo("risky-setting");
            assertThat(finding.get("reason").asText()).isEqualTo("timeout-missing");
        });
        assertThat(audited.findings().stream().collect(Collectors.groupingBy(rule -> rule, Collectors.counting())))
                .isEqualTo(Map.of("http-response warning", 15L, "database-read warning", 4L, "build warning", 1L));
        assertPastingSettles();
    }

    @ParameterizedTest(name = "{0} [{1}] {2}: {3}")
    @CsvSource(delimiter = '|', textBlock = """
            compute/nova.conf    | DEFAULT | report_interval = 60            | down-time-over-interval critical
            compute/nova.conf    | DEFAULT | report_interval = 31            | down-time-over-interval warning
            compute/nova.conf    | DEFAULT | report_interval = 30            |
            compute/nova.conf    | DEFAULT | service_down_time = 5           |
            controller/nova.conf | DEFAULT | report_interval = 60            | down-time-over-interval warning
            compute/nova.conf    | DEFAULT | report_interval = 0             | heartbeat critical
            cinder.conf          | DEFAULT | report_interval = 60            | down-time-over-interval critical
            neutron.conf         | AGENT   | report_interval = 37.6          | down-time-over-interval warning
            neutron.conf         | agent   | report_interval = 37.5          |
            compute/nova.conf    | DEFAULT | rpc_response_timeout = 55       | rpc-over-database warning
            compute/nova.conf    | DEFAULT | rpc_response_timeout = 56       |
            controller/nova.conf | DEFAULT | rpc_response_timeout = 243      | rpc-over-neutron warning
            controller/nova.conf | DEFAULT | rpc_response_timeout = 244      |
            compute/nova.conf    | DEFAULT | long_rpc_timeout = 59           | long-rpc-over-rpc warning
            controller/nova.conf | placement | timeout = 1800                | long-rpc-over-placement warning
            compute/nova.conf    | neutron | timeout = 30                    | neutron-over-database warning
            compute/nova.conf    | neutron | timeout = 0                     | http-response critical
            compute/nova.conf    | cinder  | timeout = 60                    | cinder-over-rpc warning
            compute/nova.conf    | DEFAULT | instance_build_timeout = 500    | build-over-steps warning
            compute/nova.conf    | DEFAULT | instance_build_timeout = 600    |
            compute/nova.conf    | glance  | num_retries = 100               | build-over-steps warning
            compute/nova.conf    | DEFAULT | vif_plugging_timeout = 245      | vif-over-event warning
            compute/nova.conf    | DEFAULT | vif_plugging_timeout = 0        |
            neutron.conf | DEFAULT | notify_nova_on_port_status_changes = no | vif-without-event critical
            compute/nova.conf | DEFAULT | block_device_allocate_retries = 80 | volume-over-glance warning
            compute/nova.conf | DEFAULT | block_device_allocate_retries = 81 |
            compute/nova.conf | DEFAULT | block_device_allocate_retries_interval = 0 | volume-over-glance warning
            compute/nova.conf | DEFAULT | compute_driver = vmwareapi.VMwareVCDriver  | reboot warning
            cinder.conf | oslo_messaging_rabbit | heartbeat_timeout_threshold = 0    | bus-heartbeat warning
            cinder.conf | oslo_messaging_rabbit | heartbeat_timeout_threshold = 61   | rpc-over-bus-heartbeat warning
            cinder.conf | oslo_messaging_rabbit | heartbeat_rate = 0                 | bus-heartbeat-rate critical
            """)
    void oneChangeBreaksOneRuleOrNone(String file, String section, String line, @Nullable String expected)
            throws IOException {
        bare();
        audit().paste();
        add(file, section, line);

        assertThat(audit().findings()).isEqualTo(Stream.ofNullable(expected).toList());
        assertPastingSettles();
    }

    @Test
    void aValueWrittenInTermsOfAnotherDoesNotChaseIt() throws IOException {
        bare();
        Files.delete(folder.resolve("compute/nova.conf"));
        add("controller/nova.conf", "neutron", "timeout = $rpc_response_timeout");

        assertThat(audit().findings()).contains("rpc-over-neutron warning");
        assertPastingSettles();
    }

    @Test
    void theSettingsAgreeWhateverTheFilesHeld() throws IOException {
        var random = new Random(4);
        for (int round = 0; round < 40; round++) {
            bare();
            for (String file : FILES) {
                Audited.write(folder, file + ".d/late.conf", "");
                Project project = Stream.of(Project.values())
                        .filter(one -> Projects.names(one, file))
                        .findFirst()
                        .orElseThrow();
                for (Setting setting : Setting.of(project)) {
                    if (setting.type() != Setting.Type.DATABASE && random.nextBoolean()) {
                        int value = random.nextInt(setting.type() == Setting.Type.FLAG ? 2 : 1 << random.nextInt(12));
                        add(
                                random.nextBoolean() ? file : file + ".d/late.conf",
                                setting.section(),
                                setting.key() + " = " + value);
                    }
                }
            }
            assertPastingSettles();
        }
    }
}
