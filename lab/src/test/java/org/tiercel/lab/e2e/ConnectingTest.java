package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What an operator meets when pointing Tiercel at a cloud. */
class ConnectingTest extends OnTheLab {
    @Test
    void preflightPassesAndPrintsAPolicyThatTheBrokerTakes() throws Exception {
        active("web-1", "compute-1");
        var preflight = tiercel.command("preflight");
        assertThat(preflight.status()).as(preflight.output()).isZero();
        assertThat(preflight.output()).doesNotContain("warning").contains("3 computes, 3 up");

        String policy = preflight
                .output()
                .lines()
                .filter(line -> line.contains("set_policy"))
                .findFirst()
                .orElseThrow();
        afterwards(() -> lab.run("rabbitmqctl", "clear_policy", "tiercel"));
        lab.type(policy);

        assertThat(lab.run("rabbitmqctl", "list_queues", "name", "policy")
                        .lines()
                        .filter(line -> line.endsWith("\ttiercel")))
                .contains("tiercel.info\ttiercel")
                .allMatch(line -> line.startsWith("tiercel."));
    }

    @Test
    void preflightTellsAWrongPasswordFromAnOutageAndDoesNotShowIt() throws Exception {
        Path settings = folder.resolve("tiercel.yaml");
        Files.writeString(settings, Files.readString(settings).replace(":lab@", ":hunter2@"));

        var preflight = tiercel.command("preflight");

        assertThat(preflight.status()).as(preflight.output()).isEqualTo(1);
        assertThat(preflight.output()).contains("password").doesNotContain("hunter2");
    }

    @Test
    void namesKeystoneOnceWhileItIsDownAndKeepsTrying() throws Exception {
        inject("kill", "start", "keystone");
        tiercel.serve("run");

        var blind = hooks.awaitOne("finding.opened", "blind-spot", "api");
        assertThat(blind.body().at("/data/cause").asText())
                .containsIgnoringCase("keystone")
                .doesNotContain("token");
        assertThat(tiercel.get("/-/ready").statusCode()).isEqualTo(503);
        assertThat(tiercel.command("preflight").status()).isEqualTo(3);
        lab.run("start", "keystone");

        tiercel.awaitReady();
        awaitNoOpenFinding();
        assertThat(tiercel.log().lines().filter(line -> line.contains("WARN") || line.contains("ERROR")))
                .singleElement()
                .asString()
                .containsIgnoringCase("keystone");
    }
}
