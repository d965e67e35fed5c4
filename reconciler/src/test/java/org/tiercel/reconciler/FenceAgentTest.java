package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.reconciler.FenceAgent.Power;

class FenceAgentTest {
    private static final Duration PATIENT = Duration.ofSeconds(30);

    @TempDir
    Path folder;

    private FenceAgent agent(String script, Map<String, String> options, Duration timeout) throws IOException {
        Path file = Files.writeString(folder.resolve("fence_test"), "#!/bin/sh\ncd '" + folder + "'\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return new FenceAgent(new FenceDevice(file.toString(), options, timeout));
    }

    @Test
    void givesItsOptionsOnStandardInputAlone() throws Exception {
        var agent = agent("cat > input; echo $# > count", Map.of("ip", "bmc", "password", "a=b c"), PATIENT);
        assertThat(agent.off().power()).isEqualTo(Power.OFF);
        assertThat(folder.resolve("input")).hasContent("ip=bmc\npassword=a=b c\naction=off\n");
        assertThat(folder.resolve("count")).hasContent("0");
    }

    @ParameterizedTest
    @CsvSource({
        "Status: OFF, 2, OFF",
        "Status: ON, 0, ON",
        "usage: wrong arguments, 2, UNKNOWN",
        "Status: ON, 2, UNKNOWN",
        "Status: OFF, 0, UNKNOWN",
        "Status: OFF, 1, UNKNOWN",
        "Status: OFF\\nStatus: ON, 2, UNKNOWN"
    })
    void believesOffOnlyWhereWordAndExitStatusAgree(String words, int exit, Power power) throws Exception {
        assertThat(agent("printf '" + words + "\\n'; exit " + exit, Map.of(), PATIENT)
                        .status()
                        .power())
                .isEqualTo(power);
    }

    @Test
    void repeatsNoOptionThatTheAgentPrints() throws Exception {
        var agent = agent(
                "grep password >&2; printf '\\033[2J'; exit 1", Map.of("password", "hun(ter2", "user", "hun"), PATIENT);
        assertThat(agent.status().detail()).contains("status 1: password=***").doesNotContain("ter2", "\u001b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password:x\naction=reboot",
                "password:x\raction=on",
                "action:reboot",
                "missing-as-off:1",
                "Operation:on",
                "method:cycle",
                "delay:30",
                "a\nb:c"
            })
    void runsNothingWithAnOptionThatCouldChangeTheAction(String option) throws Exception {
        String[] parts = option.split(":", 2);
        var answer = agent("touch ran", Map.of(parts[0], parts[1]), PATIENT).off();
        assertThat(answer.power()).isEqualTo(Power.UNKNOWN);
        assertThat(answer.detail()).contains("option").doesNotContain("reboot");
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    @Test
    void killsAnAgentThatHangsAndItsChildren() throws Exception {
        var agent = agent("sleep 600 & echo $! > child; wait", Map.of(), Duration.ofSeconds(2));
        assertThat(agent.off().detail()).endsWith("gave no answer within 2 s");
        long child = Long.parseLong(Files.readString(folder.resolve("child")).strip());
        // One that has died and is not yet reaped has no command.
        await().until(() ->
                ProcessHandle.of(child).flatMap(found -> found.info().command()).isEmpty());
    }

    @Test
    void outlastsAnAgentThatPrintsAFlood() throws Exception {
        var answer = agent("yes | head -c 3000000; exit 1", Map.of(), PATIENT).status();
        assertThat(answer.detail()).endsWith("exited with status 1: y y");
    }

    @Test
    void saysWhereItLookedForAMissingAgent() throws Exception {
        var agent = new FenceAgent(new FenceDevice("fence_absent", Map.of(), PATIENT));
        assertThat(agent.status().detail()).contains("neither on PATH nor in /usr/sbin");
    }

    @Test
    void worksWithARealAgent() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/sbin/fence_dummy")), "the package fence-agents is not installed");
        Path power = Files.writeString(folder.resolve("power"), "on");
        var agent = new FenceAgent(new FenceDevice("fence_dummy", Map.of("status_file", power.toString()), PATIENT));
        assertThat(agent.status().power()).isEqualTo(Power.ON);
        assertThat(agent.off().power()).isEqualTo(Power.OFF);
        assertThat(power).hasContent("off");
        assertThat(agent.status().power()).isEqualTo(Power.OFF);

        var wrong =
                new FenceAgent(new FenceDevice("fence_dummy", Map.of("power_timeout", "hunter2"), PATIENT)).status();
        assertThat(wrong.power()).isEqualTo(Power.UNKNOWN);
        assertThat(wrong.detail()).doesNotContain("hunter2");
    }
}
