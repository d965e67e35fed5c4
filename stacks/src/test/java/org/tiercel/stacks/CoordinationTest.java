package org.tiercel.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tiercel.bus.Json;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.stack.Guests;
import org.tiercel.core.stack.StackView;
import org.tiercel.openstack.PlainCalls;

class CoordinationTest extends OnAFakeCloud {
    private static final String TIERS = """
            heat_template_version: 2018-08-31
            resources:
              db: {type: OS::Nova::Server, properties: &p {image: tiny, flavor: small}, metadata: {tiercel: {software: {c: {start: x, secrets: key}}}}}
              app1: &app {type: OS::Nova::Server, properties: *p, metadata: {tiercel: {software: {c: {start: x, needs: key, provides: url}}}}}
              app2: *app
              all: {type: OS::Nova::Server, properties: *p, metadata: {tiercel: {software: {c: {start: x, needs: url}}}}}
              any: {type: OS::Nova::Server, properties: *p, metadata: {tiercel: {software: {c: {start: x, needs: {value: url, count: 1}}}}}}
            """;

    private Guests guests;

    @BeforeEach
    void boot() throws Exception {
        up("shop", source(TIERS));
        guests = stacks.guests();
        for (String name : List.of("db", "app1", "app2", "all", "any")) {
            guests.join(token(name), "c");
        }
    }

    private String token(String server) {
        String userData = new String(
                Base64.getDecoder()
                        .decode(cloud.server(server.contains("-") ? server : "shop-" + server)
                                .get("user_data")
                                .asText()),
                UTF_8);
        return userData.replaceFirst("(?s).*Bearer ([^\"]+).*", "$1");
    }

    private Finding onlyFinding() throws Exception {
        settle();
        assertThat(open()).hasSize(1);
        return open().get(0);
    }

    @Test
    void aBarrierOpensAtItsCountAndOutlivesARestart() throws Exception {
        guests.done(token("app2"), "c", Map.of("url", "two"));
        assertThat(guests.read(token("any"), "c", "url")).contains("two");
        assertThat(guests.read(token("all"), "c", "url")).isEmpty();

        restart();
        guests = stacks.guests();
        guests.done(token("app1"), "c", Map.of("url", "one"));
        assertThat(guests.read(token("all"), "c", "url")).contains("one\ntwo");

        guests.join(token("app1"), "c");
        assertThat(guests.read(token("all"), "c", "url"))
                .as("while app1 boots again")
                .isEmpty();
        settle();
        assertThat(findings).isEmpty();
    }

    @Test
    void aTokenReachesNoOtherStackServerOrValue() throws Exception {
        up("other", source(TIERS));
        guests.done(token("db"), "c", Map.of("key", "hunter2"));
        String[] parts = token("other-app1").split("~", -1);

        assertThat(guests.read(token("other-app1"), "c", "key")).isEmpty();
        assertThatThrownBy(() -> guests.read("shop~" + parts[1] + "~" + parts[2], "c", "key"))
                .hasMessageContaining("token is not");
        assertThatThrownBy(() -> guests.read(token("app1").replaceFirst("[^~]+$", parts[2]), "c", "key"))
                .hasMessageContaining("token is not");
        assertThatThrownBy(() -> guests.read(token("all"), "c", "key"))
                .hasMessageContaining("does not say that it needs");
        assertThatThrownBy(() -> guests.done(token("app1"), "c", Map.of("url", "x", "key", "mine")))
                .hasMessageContaining("does not say that it provides key");
        assertThatThrownBy(() -> guests.done(token("app1"), "c", Map.of("url", "mine\nand app2's")))
                .hasMessageContaining("one line");
        assertThatThrownBy(() -> guests.done(token("app1"), "db.c", Map.of("key", "mine")))
                .hasMessageContaining("token is not");
        assertThat(guests.read(token("app1"), "c", "key")).contains("hunter2");
    }

    @Test
    void aReplacedServerJoinsWithANewTokenAndItsOldValuesAreGone() throws Exception {
        String old = token("db");
        guests.done(old, "c", Map.of("key", "hunter2"));

        up("shop", source(TIERS.replace("start: x, secrets", "start: y, secrets")), "db");

        assertThat(guests.read(token("app1"), "c", "key")).isEmpty();
        assertThatThrownBy(() -> guests.join(old, "c")).hasMessageContaining("token is not");
        guests.done(token("db"), "c", Map.of("key", "new"));
        assertThat(guests.read(token("app1"), "c", "key")).contains("new");
    }

    @Test
    void aFailedScriptBlocksOnlyThoseWhoCannotDoWithoutItUntilItRunsAgain() throws Exception {
        guests.done(token("db"), "c", Map.of("key", "hunter2"));
        guests.failed(token("app2"), "c", "its script exited with 3", "cannot log in with hunter2");

        Finding finding = onlyFinding();
        assertThat(finding.summary()).isEqualTo("app2.c has failed in the stack shop");
        assertThat(finding.cause()).isEqualTo("its script exited with 3; all.c waits for url from app1.c, app2.c");
        assertThat(finding.evidence())
                .last()
                .extracting(Evidence::text)
                .isEqualTo("its output: cannot log in with ***");

        guests.join(token("app2"), "c");
        settle();
        assertThat(open()).isEmpty();
    }

    @Test
    void aDeadProviderBlocksEveryoneDownTheLineAndItsValuesAreWithheld() throws Exception {
        guests.done(token("db"), "c", Map.of("key", "hunter2"));
        cloud.server("shop-db").put("status", "SHUTOFF");

        assertThat(onlyFinding().evidence())
                .map(Evidence::text)
                .hasSize(5)
                .startsWith("its server is SHUTOFF", "app1.c waits for key from db.c");
        assertThat(guests.read(token("app1"), "c", "key")).isEmpty();
    }

    @Test
    void aScriptThatNeverEndsIsTheOneAtFault() throws Exception {
        guests.running(token("db"), "c");
        now = now.plus(Duration.ofMinutes(50));
        settle();
        assertThat(findings).isEmpty();

        now = now.plus(Duration.ofMinutes(10));
        assertThat(onlyFinding().summary()).startsWith("db.c");
    }

    @Test
    void aCompiledTemplateIsPlainAndItsNameCannotBeTakenOver() throws Exception {
        JsonNode plain = Json.MAPPER.readTree(stacks.compile("heat", source(TIERS)));

        assertThat(plain.findValues("tiercel")).isEmpty();
        assertThat(plain.at("/resources/db/properties/user_data_format").asText())
                .isEqualTo("RAW");
        guests.join(
                plain.at("/resources/db/properties/user_data/list_join/1/0")
                        .asText()
                        .replaceFirst("(?s).*Bearer ([^\"]+).*", "$1"),
                "c");
        assertThatThrownBy(() -> stacks.compile("heat", source(TIERS))).hasMessageContaining("has servers");
        assertThatThrownBy(() -> stacks.compile("shop", source(TIERS))).hasMessageContaining("has servers");
        assertThatThrownBy(() -> stacks.up("heat", source(TIERS), Set.of())).hasMessageContaining("compiled for Heat");
    }

    @Test
    void aCompiledStackIsNotReadyBeforeHeatHasMadeItsServers() throws Exception {
        JsonNode plain = Json.MAPPER.readTree(stacks.compile("heat", source("""
                heat_template_version: 2018-08-31
                resources:
                  seen: {type: OS::Nova::Server, properties: {image: tiny, flavor: small}, metadata: &apart {tiercel: {placement: {apart: all}}}}
                  unseen: {type: AWS::EC2::Instance, properties: {ImageId: tiny, InstanceType: small}, metadata: *apart}
                """)));
        settle();
        assertThat(stacks.stack("heat").orElseThrow().state()).isEqualTo(StackView.State.BUILDING);

        cloud.send(
                PlainCalls.Api.COMPUTE,
                "POST",
                "/servers",
                FakeCloud.node("{}").set("server", plain.at("/resources/seen/properties")));
        now = now.plus(Duration.ofMinutes(5));
        settle();
        assertThat(stacks.stack("heat").orElseThrow().state()).isEqualTo(StackView.State.READY);
    }

    @Test
    void aSecretStaysOutOfOutputThatIsCutOrOutlivesIt() throws Exception {
        String key = "first-line-" + "a".repeat(2100) + "\nsecond-line";
        guests.done(token("db"), "c", Map.of("key", key));
        guests.failed(token("app1"), "c", "it failed", key.substring(key.length() - 1990) + "\nrefused\n\n");
        guests.join(token("db"), "c");
        guests.failed(token("app2"), "c", "it failed", key);

        assertThat(stacks.stacks().toString())
                .contains("***\nrefused", "withheld")
                .doesNotContain("aaaa", "second-line");
    }
}
