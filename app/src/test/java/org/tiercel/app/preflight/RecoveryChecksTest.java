package org.tiercel.app.preflight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.preflight.Check.Result;
import org.tiercel.app.settings.Settings;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.core.cloud.ComputeService;

class RecoveryChecksTest {
    private final List<Check> checks = new ArrayList<>();

    @TempDir
    Path folder;

    /** The agent notes each action, and answers as its option {@code power} says. */
    @BeforeEach
    void installAnAgent() throws IOException {
        Files.writeString(folder.resolve("agent"), """
            #!/bin/sh
            input=$(cat)
            here=$(dirname "$0")
            echo "$input" | grep ^action= >> "$here/actions"
            case $input in
              *power=on*) echo 'Status: ON' ;;
              *power=off*) echo 'Status: OFF'; exit 2 ;;
              *power=together*)
                until [ "$(wc -l < "$here/actions")" -ge 3 ]; do sleep 0.05; done
                echo 'Status: ON' ;;
              *) echo "cannot log in with $input"; exit 1 ;;
            esac
            """).toFile().setExecutable(true);
    }

    private void run(String yaml, ComputeService... computes) throws Exception {
        Settings settings = SettingsReader.parse("tiercel.yaml", "bus: {urls: 'rabbit://mq/'}\n" + yaml, folder);
        new RecoveryChecks(settings.repairs().recovery(), List.of(computes), checks::add).run();
    }

    private static ComputeService compute(String host, boolean up) {
        return new ComputeService(host, up, false, false);
    }

    @Test
    void findsWrongAndMissingDevicesAndSwitchesNoPower() throws Exception {
        run(
                """
            shared-storage: ["c?", ceph-*]
            fencing:
              agent: ./agent
              hosts:
                c1: {options: {plug: 101, power: on}}
                c2: {options: {plug: 102, power: off}}
                c3: {options: {plug: 103, power: off}}
                c4: {options: {password: hunter2}}
                Node5: {options: {plug: 105, power: on}}
            """,
                compute("c1", true),
                compute("c2", false),
                compute("c3", true),
                compute("c4", true),
                compute("node5", true));

        assertThat(checks)
                .extracting(Check::result, Check::detail)
                .contains(
                        tuple(
                                Result.FAILED,
                                "c3: its device says that the power is off, but Nova calls its compute up"),
                        tuple(Result.OK, "3 devices answered: 2 on, 1 off"),
                        tuple(Result.WARNING, "no fence device for 1 compute: node5"),
                        tuple(Result.WARNING, "Nova knows no compute named Node5"),
                        tuple(Result.OK, "shared-storage c? matches 4 computes"),
                        tuple(Result.WARNING, "shared-storage ceph-* matches no compute"))
                .hasSize(7);
        assertThat(checks)
                .anyMatch(check ->
                        check.result() == Result.FAILED && check.detail().matches("c4: .*cannot log in.*"));
        assertThat(checks.toString()).contains("Did you mean node5").doesNotContain("hunter2");
        assertThat(Files.readAllLines(folder.resolve("actions"))).hasSize(5).containsOnly("action=status");
    }

    @Test
    void asksDevicesTogetherAndComparesNothingWithoutNova() throws Exception {
        run("""
            shared-storage: true
            fencing:
              agent: ./agent
              options: {power: together}
              hosts: {a: {options: {plug: 1}}, b: {options: {plug: 2}}, c: {options: {plug: 3}}}
            """);

        assertThat(checks).containsExactly(Check.of(Result.OK, "fencing", "3 devices answered: 3 on, 0 off"));
    }

    @Test
    void saysNothingWhereNothingIsSet() throws Exception {
        run("", compute("c1", true));

        assertThat(checks).isEmpty();
    }
}
