package org.tiercel.app.trust;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.app.Exit;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.bus.Kafka;

class EnrolCommandTest {
    @TempDir
    Path folder;

    @Test
    void theFirstUseMakesTheDoorAndLaterOnesKeepItsCertificate() throws Exception {
        var enrol = new Enrolment(folder);
        try (var held = DataFolder.open(folder.resolve("data"))) {
            var first = enrol.run("a", "--listen", "192.0.2.1:9475", "--bind", "0.0.0.0:9475");

            assertThat(first.out())
                    .contains("a.pass", "0.0.0.0:9475", "restart it")
                    .doesNotContain(
                            enrol.pass("a").key().password(),
                            Base64.getEncoder()
                                    .encodeToString(enrol.pass("a").key().secret()));
            assertThat(held.resolve("trust").toFile().list())
                    .containsExactlyInAnyOrder("master", "hosts", "door", "lock");
        }
        assertThat(Files.getPosixFilePermissions(enrol.file("a")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(enrol.pass("a").kafka()).isEqualTo(new Kafka("192.0.2.1:9475", "tiercel"));

        assertThat(enrol.run("b", "--listen", "192.0.2.1:9475").out())
                .contains("b.pass")
                .doesNotContain("restart");
        assertThat(enrol.run("c", "--listen", "[2001:db8::1]:9475").out())
                .contains("restart it", "Earlier passes name 192.0.2.1:9475");
        assertThat(enrol.pass("c").certificate())
                .isNotNull()
                .isEqualTo(enrol.pass("a").certificate());

        byte[] old = enrol.pass("a").key().secret();
        assertThat(enrol.run("a", "typo", "--revoke").out()).contains("Revoked a.", "typo, which had no pass");
        assertThat(enrol.run("a").err()).contains("a is revoked. Add --renew");
        assertThat(enrol.run("a", "--renew").status()).isZero();
        assertThat(enrol.pass("a").key().secret())
                .isNotEqualTo(old)
                .isEqualTo(enrol.trust().keys().of("a").orElseThrow().secret());
    }

    @ParameterizedTest
    @CsvSource({
        "a, Say where spies will connect",
        "a ../b --listen 192.0.2.1:1, cannot be a host's name",
        "a --listen 192.0.2.1, must be an address and a port",
        "a --listen 192.0.2.1:0, must be an address and a port",
        "a --listen 192.0.2.999:1, must be an address and a port",
        "a --listen 0.0.0.0:9475, add --bind 0.0.0.0:9475",
        "a --listen [::]:9475, add --bind [::]:9475",
        "a --bind 0.0.0.0:9475, --bind needs --listen",
        "a --revoke --renew, cannot be combined"
    })
    void wrongUseWritesNoPass(String arguments, String error) throws Exception {
        var enrol = new Enrolment(folder);
        var result = enrol.run(arguments.split(" "));

        assertThat(result.status()).isEqualTo(Exit.BAD_INPUT);
        assertThat(result.err()).contains(error).hasLineCount(1);
        assertThat(enrol.file("a")).doesNotExist();
    }

    @Test
    void aClusterOfOnesOwnGetsAPassWithoutTlsAndAWarning() throws Exception {

        Files.writeString(
                folder.resolve("tiercel.yaml"),
                "cloud: lab\nbus: {urls: 'rabbit://mq/'}\ndata-dir: data\nkafka: {bootstrap-servers: 'k:9092'}");
        var enrol = new Enrolment(folder);

        assertThat(enrol.run("a", "--listen", "192.0.2.1:9475").err()).contains("is for the embedded broker");
        var result = enrol.run("a");
        assertThat(result.out()).as(result.err()).contains("without TLS or a login");
        assertThat(enrol.pass("a").kafka()).isEqualTo(new Kafka("k:9092", "tiercel-lab"));
        assertThat(enrol.pass("a").certificate()).isNull();
    }

    @Test
    void aPassForASecuredClusterHasTheSpiesLoginAndNeverTiercels() throws Exception {
        String settings = """
                cloud: lab
                bus: {urls: 'rabbit://mq/'}
                kafka:
                  bootstrap-servers: k:9093
                  tls: {}
                  sasl: {mechanism: plain, username: tiercel, password: hunter2}
                """;
        Path file = Files.writeString(folder.resolve("tiercel.yaml"), settings);
        var enrol = new Enrolment(folder);

        assertThat(enrol.run("a").err()).contains("kafka.spies").hasLineCount(1);
        assertThat(enrol.file("a")).doesNotExist();

        Files.writeString(
                file,
                settings
                        + "  spies: {bootstrap-servers: 'k:9094', sasl: {mechanism: plain, username: spies, password: other}}");
        assertThat(enrol.run("a").out()).contains("k:9094 (TLS, PLAIN as spies)");
        assertThat(enrol.pass("a").kafka().security().sasl().password()).isEqualTo("other");
    }
}
