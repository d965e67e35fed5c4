package org.tiercel.app.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CheckConfigCommandTest {
    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void summarisesGoodSettings() throws Exception {
        String file = write("cloud: lab\nbus: {urls: 'rabbit://u:hunter2@mq/'}\nrepairs: {default: auto}");

        assertThat(run("--config", file)).isZero();
        assertThat(out.toString())
                .contains(
                        "is valid",
                        "lab (user ann",
                        "mq:5672/, topic tiercel",
                        "propose: delete-build-request, release-floating-ip, restore-stack;")
                .doesNotContain("hunter2");
        assertThat(err.toString()).startsWith("warning: fencing lists no host").hasLineCount(1);
    }

    @Test
    void summarisesFencingAndWarnsOfWhatCannotWork() throws Exception {
        Files.writeString(folder.resolve("fence_here"), "").toFile().setExecutable(true);
        String file = write("""
            bus: {urls: 'rabbit://mq/'}
            repairs: {fence-host: off, enable-compute: off}
            shared-storage: [a*, b]
            fencing:
              agent: fence_here
              options: {password: hunter2, ip: 192.0.2.7}
              hosts:
                a:
                b: {options: {username: ann}}
                c: {agent: fence_absent}
                d: {agent: ./tiercel.yaml}
            """);

        assertThat(run(file)).isZero();
        assertThat(out.toString())
                .contains(
                        "1 host by fence_absent, 2 hosts by fence_here",
                        "shared storage on a*, b",
                        "at most 3 in 60 min");
        assertThat(err.toString().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("fence-host is off"),
                        line -> assertThat(line).contains("stays disabled"),
                        line -> assertThat(line).contains("fence_absent is neither on PATH"),
                        line -> assertThat(line).contains("tiercel.yaml is not a file that this user can run"),
                        line -> assertThat(line).contains("a and b differ only in their login"));
        assertThat(out.toString() + err).doesNotContain("hunter2", "192.0.2.7");
    }

    @Test
    void theDefaultsNeedNoWarning() throws Exception {
        assertThat(run(write("bus: {urls: 'rabbit://mq/'}"))).isZero();
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void listsTheCloudsProblemsWithTheFiles() throws Exception {
        String file = write("cloud: prod\nbus: {urls: 'rabbit://mq/', topik: a}");

        assertThat(run(file)).isEqualTo(2);
        assertThat(err.toString())
                .contains(
                        "has 2 problems", "line 1: There is no cloud named prod", "line 2: bus.topik is not a setting");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void saysHowToMakeAMissingFile() throws Exception {
        assertThat(run(folder.resolve("none.yaml").toString())).isEqualTo(2);
        assertThat(err.toString()).contains("none.yaml does not exist", "copy tiercel.example.yaml");
    }

    @Test
    void takesOneFile() throws Exception {
        assertThat(run("--config", "a.yaml", "b.yaml")).isEqualTo(2);
        assertThat(err.toString()).contains("Name the file once");
    }

    private String write(String yaml) throws IOException {
        return Files.writeString(folder.resolve("tiercel.yaml"), yaml).toString();
    }

    private int run(String... arguments) throws IOException {
        Path clouds = Files.writeString(
                folder.resolve("clouds.yaml"),
                "clouds: {lab: {auth: {auth_url: 'http://k.example', username: ann, password: hunter2, project_id: p}}}");
        var environment = Map.of(
                "PATH",
                folder.toString(),
                "OS_CLIENT_CONFIG_FILE",
                clouds.toString(),
                "OS_CLIENT_SECURE_FILE",
                clouds.toString());
        return new CommandLine(new CheckConfigCommand(environment))
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }
}
