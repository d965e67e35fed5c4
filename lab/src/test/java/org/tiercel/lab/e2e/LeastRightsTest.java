package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's path to a first finding, with no right but those that {@code tiercel rights} prints. */
@Tag("long")
@Tag("quiet")
class LeastRightsTest extends OnTheLab {
    private static final String PASSWORD = "least";
    private static final String HOST = "compute-1";

    private final Map<String, String> login = new HashMap<>();

    @Test
    void aLoginThatOnlyReadsFindsALostCastAndCannotRepairIt() throws Exception {
        List<String> printed = grant("repairs: {default: propose}");
        String asTiercel =
                "openstack --os-cloud= --os-auth-url %s --os-username tiercel --os-password %s --os-project-name tiercel --os-user-domain-name Default --os-project-domain-name Default "
                        .formatted(lab.authUrl(), PASSWORD);
        var credential = Tiercel.JSON.readTree(
                lab.type(printed.get(printed.size() - 1).replace("openstack ", asTiercel) + " -f json"));
        login.put("OS_AUTH_TYPE", "v3applicationcredential");
        login.put("OS_APPLICATION_CREDENTIAL_ID", credential.path("id").asText());
        login.put("OS_APPLICATION_CREDENTIAL_SECRET", credential.path("secret").asText());
        String id = loseAStop();

        String repair =
                tiercel.awaitOne("repairs", id, "state", "proposed").path("id").asText();
        var approval = tiercel.command("approve", repair);

        assertThat(approval.status()).isEqualTo(1);
        assertThat(approval.output()).contains("access rules");
        tiercel.awaitOne("repairs", id, "state", "failed");
        assertThat(nova.state(id)).contains("ACTIVE/powering-off");
        assertThat(tiercel.list("findings?kind=blind-spot")).isEmpty();
        settings("repairs: {default: auto}");
        assertThat(tiercel.command("preflight").output()).containsPattern("failed +rights");
    }

    @Test
    void theLoginThatCanRepairRedeliversIt() throws Exception {
        grant("repairs: {redeliver: auto}");
        login.putAll(Map.of(
                "OS_USERNAME", "tiercel",
                "OS_PASSWORD", PASSWORD,
                "OS_PROJECT_NAME", "tiercel",
                "OS_USER_DOMAIN_NAME", "Default",
                "OS_PROJECT_DOMAIN_NAME", "Default"));

        String id = loseAStop();

        assertThat(tiercel.awaitOne("repairs", id, "state", "verified")
                        .path("kind")
                        .asText())
                .isEqualTo("redeliver");
        assertThat(nova.state(id)).contains("SHUTOFF");
    }

    /** Types all that is printed but the last line, which makes the credential. */
    private List<String> grant(String repairs) throws Exception {
        settings(repairs);
        var printed = tiercel.command("rights")
                .output()
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
        afterwards(() -> Stream.of(
                        "rabbitmqctl delete_user tiercel",
                        "rabbitmqctl clear_policy tiercel",
                        "openstack user delete tiercel",
                        "openstack project delete tiercel")
                .forEach(lab::type));
        for (String line : printed.subList(0, printed.size() - 1)) {
            lab.type(
                    line.contains("add_user")
                            ? line + " " + PASSWORD
                            : line.replace("--password-prompt", "--password " + PASSWORD));
        }
        login.put("OS_AUTH_URL", lab.authUrl());
        return printed;
    }

    private void settings(String repairs) throws IOException {
        Files.writeString(folder.resolve("tiercel.yaml"), """
                bus: {urls: ["%s"]}
                http: {listen: "127.0.0.1:0"}
                %s
                """.formatted(
                        lab.busUrl().replace("lab:lab@", "tiercel:" + PASSWORD + "@"), repairs));
    }

    private String loseAStop() throws Exception {
        String id = active("web-1", HOST);
        tiercel = new Tiercel(folder, login);
        var preflight = tiercel.command("preflight");
        assertThat(preflight.status()).as(preflight.output()).isZero();
        assertThat(preflight.output()).doesNotContain("warning");
        var check = tiercel.command("check", "--json");
        assertThat(check.output()).contains("\"items\"").doesNotContain("blind-spot");
        tiercel.run();
        lose(HOST, "stop_instance", id, nova::stop);
        tiercel.awaitOne("findings", id, "kind", "lost-cast");
        return id;
    }
}
