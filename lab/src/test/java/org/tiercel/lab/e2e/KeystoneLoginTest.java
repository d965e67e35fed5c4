package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tiercel's logins, against the real Keystone. */
@Tag("long")
@Tag("quiet")
class KeystoneLoginTest extends OnTheLab {
    @Test
    void onlyRolesInTheNamedProjectCount() throws Exception {
        afterwards(
                () -> Stream.of("openstack user delete boss guest outsider", "openstack project delete ops elsewhere")
                        .forEach(lab::type));
        Stream.of(
                        "project create ops",
                        "project create elsewhere",
                        "user create --password secret boss",
                        "user create --password secret guest",
                        "user create --password secret outsider",
                        "role add --project ops --user boss admin",
                        "role add --project ops --user guest reader",
                        "role add --project elsewhere --user outsider admin")
                .forEach(line -> lab.type("openstack " + line));
        Files.writeString(folder.resolve("tiercel.yaml"), """
                cloud: outsider
                bus: {urls: ["%s"]}
                http: {listen: "127.0.0.1:0", keystone: {project: OPS}}
                """.formatted(lab.busUrl()));
        Files.writeString(
                folder.resolve("clouds.yaml"),
                "clouds:\n" + cloud("boss", "ops") + cloud("guest", "ops") + cloud("outsider", "elsewhere"));
        tiercel = new Tiercel(folder, Map.of());
        tiercel.run();

        assertThat(tiercel.command("pause").output()).contains("needs a token or a login");
        assertThat(tiercel.command("pause", "--os-cloud", "outsider").output()).contains("not accepted");
        assertThat(tiercel.command("pause", "--os-cloud", "guest").output()).contains("guest@Default is a viewer");
        assertThat(tiercel.command("pause", "--os-cloud", "boss").status()).isZero();
        assertThat(tiercel.signIn("boss", "secret").body()).contains("\"operator\"");
        assertThat(tiercel.signIn("boss", "wrong").statusCode()).isEqualTo(401);
        assertThat(tiercel.signIn("outsider", "secret").statusCode()).isEqualTo(401);

        tiercel.stop();
        tiercel.run();
        await().atMost(Tiercel.PATIENCE)
                .untilAsserted(() -> assertThat(
                                tiercel.command("trail", "--os-cloud", "guest").output())
                        .containsPattern("boss@Default +127.0.0.1 +pause +- +done"));
        assertThat(tiercel.log()).doesNotContain("secret", "gAAAA");
    }

    private String cloud(String user, String project) {
        return "  %s: {auth: {auth_url: '%s', username: %s, password: secret, project_name: %s}}\n"
                .formatted(user, lab.authUrl(), user, project);
    }
}
