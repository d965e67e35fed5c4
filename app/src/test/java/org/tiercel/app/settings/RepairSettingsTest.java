package org.tiercel.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.BadInput;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;

class RepairSettingsTest {
    private static final Path FOLDER = Path.of("/etc/tiercel");

    private static Settings.Repairs read(String yaml) throws BadInput {
        return SettingsReader.parse("tiercel.yaml", "bus: {urls: 'rabbit://mq/'}\n" + yaml, FOLDER)
                .repairs();
    }

    @Test
    void readsEverySetting() throws BadInput {
        Settings.Repairs repairs = read("""
            repairs:
              fence-host: auto
              evacuate: off
              wedged-for: 2m
              restarts: {limit: 5, window: 2h, back-off: 3s}
              evacuations: 4
            shared-storage: ["Ceph-*", "nfs?"]
            fencing:
              agent: fence_ipmilan
              timeout: 9s
              options: {username: admin, password: hunter2, Power_Wait: 1}
              hosts:
                Rack_1.example: {options: {ip: 192.0.2.1}}
                007: {agent: bin/fence, timeout: 1m, options: {login: root, power-wait: 2}}
            """);

        assertThat(repairs.modes())
                .containsEntry(RepairKind.FENCE_HOST, RepairMode.AUTO)
                .containsEntry(RepairKind.EVACUATE, RepairMode.OFF);
        assertThat(repairs.recovery())
                .isEqualTo(new Recovery(
                        Duration.ofMinutes(2),
                        5,
                        Duration.ofHours(2),
                        Duration.ofSeconds(3),
                        List.of("Ceph-*", "nfs?"),
                        4,
                        Map.of(
                                "Rack_1.example",
                                new FenceDevice(
                                        "fence_ipmilan",
                                        Map.of(
                                                "username",
                                                "admin",
                                                "password",
                                                "hunter2",
                                                "Power_Wait",
                                                "1",
                                                "ip",
                                                "192.0.2.1"),
                                        Duration.ofSeconds(9)),
                                "007",
                                new FenceDevice(
                                        "/etc/tiercel/bin/fence",
                                        Map.of("login", "root", "password", "hunter2", "power-wait", "2"),
                                        Duration.ofMinutes(1)))));
        assertThat(repairs.toString()).doesNotContain("hunter2");
    }

    @Test
    void sharedStorageIsAlsoAFlagOrOneName() throws BadInput {
        assertThat(read("shared-storage: true").recovery().sharedStorage()).containsExactly("*");
        assertThat(read("shared-storage: no").recovery().sharedStorage()).isEmpty();
        assertThat(read("shared-storage: c-*").recovery().sharedStorage()).containsExactly("c-*");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        0123     | 0123
        no       | no
        1e3      | 1e3
        0x1F     | 0x1F
        null     | null
        12:30    | 12:30
        " a#b, " | ' a#b, '
        ""       | ''
        """)
    void passesAValueAsItWasWritten(String written, String passed) throws BadInput {
        var fences = read("fencing:\n  agent: a\n  hosts:\n    c1:\n      options:\n        password: " + written)
                .recovery()
                .fences();

        assertThat(fences.get("c1").options()).containsExactly(Map.entry("password", passed));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        password: "hunter2\\naction=on"  | line break or a NUL in the value of password
        password: "hunter2\\r"           | line break or a NUL
        password: "hunter2\\0"           | line break or a NUL
        password:hunter2                 | an entry with no value
        password: a,hunter2              | an entry with no value
        password: !hunter2 a             | Put quotes around it
        password: [hunter2]              | not a single value
        "password=hunter2": a            | not an option's name
        --ip: hunter2                    | no leading dashes
        action: hunter2                  | must not set action
        Option: hunter2                  | must not set Option
        method: Cycle                    | does not leave the host off
        missing_as_off: 1                | would pass for a host without power
        delay: 15                        | after the last look
        ssl_insecure: false              | whatever its value
        Missing-As-Off: 1                | would pass for a host without power
        help: 1                          | only print
        ip: hunter2, ip: b               | already set
        """)
    void refusesAnOption(String option, String message) {
        for (String shape : List.of("options: {%s}, hosts: {c1: {}}", "hosts: {c1: {options: {%s}}}")) {
            assertThatThrownBy(() -> read("fencing: {agent: a, " + shape.formatted(option) + "}"))
                    .hasMessageStartingWith("tiercel.yaml has 1 problem:\n  line 2: fencing.")
                    .hasMessageContaining(message)
                    .hasMessageNotContaining("hunter2");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        fencing: {agent: a}                                     | fencing.hosts is missing
        fencing: {hosts: {c1: {}}}                              | fencing.hosts.c1.agent is missing
        fencing: {agent: a -p hunter2, hosts: {c1: {}}}         | arguments go under options
        fencing: {agent: /bin/a -p hunter2, hosts: {c1: {}}}    | arguments go under options
        fencing: {agent: a, hosts: [c1]}                        | must hold `key: value` lines
        fencing: {agent: a, hosts: {"c*": {}}}                  | not a host's name
        fencing: {agent: a, hosts: {c1: {}, C1: {}}}            | already set
        fencing: {agent: a, hosts: {c1: {password: hunter2}}}   | fencing.hosts.c1.password is not a setting
        fencing: {agent: a, hosts: {c1: {}, c2: {timeout: 1s}}} | same device as c1
        fencing: {agent: a, hosts: {c1: {options: {ip: hunter2}}, c2: {options: {ipaddr: hunter2}}}} | same device as c1
        fencing: {agent: fence_ipmilan, hosts: {c1: {options: {port: 1}}, c2: {options: {port: 2}}}} | same device as c1
        shared-storage: a, b                                    | a list of host names
        repairs: {restarts: {limit: 0}}                         | whole number from 1
        repairs: {wedged_for: 1m}                               | Did you mean repairs.wedged-for?
        """)
    void refuses(String line, String message) {
        assertThatThrownBy(() -> read(line))
                .hasMessageStartingWith("tiercel.yaml has 1 problem:\n  line 2: ")
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
