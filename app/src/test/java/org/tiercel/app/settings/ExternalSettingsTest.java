package org.tiercel.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.bus.spy.Pem;
import org.tiercel.core.BadInput;
import org.tiercel.reconciler.EnsembleSecurity;

class ExternalSettingsTest {
    @TempDir
    static Path folder;

    private static String certificate;
    private static String key;

    @BeforeAll
    static void makeFiles() throws Exception {
        Path store = folder.resolve("store.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        var making = new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=a",
                "-storepass",
                "unused",
                "-keystore",
                store.toString());
        assertThat(making.start().waitFor()).isZero();
        var keys = KeyStore.getInstance(store.toFile(), "unused".toCharArray());
        certificate = Pem.certificate(keys.getCertificate("mykey").getEncoded());
        key = Pem.privateKey(keys.getKey("mykey", "unused".toCharArray()).getEncoded());
        Files.writeString(folder.resolve("a.crt"), "A comment\r\n" + certificate.replace("\n", "\r\n"));
        Files.writeString(folder.resolve("a.key"), key);
        Files.writeString(folder.resolve("a.pem"), certificate + key);
        Files.writeString(folder.resolve("old.key"), key.replace("PRIVATE", "EC PRIVATE"));
        Files.writeString(
                folder.resolve("other.key"),
                Pem.privateKey(KeyPairGenerator.getInstance("EC")
                        .generateKeyPair()
                        .getPrivate()
                        .getEncoded()));
        Files.writeString(folder.resolve("password"), "hunter2\r\n");
        Files.writeString(folder.resolve("lines"), "hunter2\nhunter2\n");
    }

    private static Settings parse(String yaml) throws BadInput {
        return SettingsReader.parse("tiercel.yaml", "bus: {urls: 'rabbit://mq/'}\n" + yaml, folder);
    }

    @Test
    void readsEverySettingAndShowsNoSecret() throws Exception {
        Settings settings = parse("""
                kafka:
                  bootstrap-servers: k:9093
                  replicas: 2
                  tls: {ca-file: a.crt, cert: a.crt, key: a.key}
                  sasl: {mechanism: SCRAM-SHA-512, username: tiercel, password-file: password}
                  spies:
                    sasl: {mechanism: plain, username: spies, password: hunter22}
                zookeeper:
                  connect: z:2281
                  tls: {ca-file: a.crt, cert: a.pem}
                  sasl: {username: tiercel, password-file: password}
                """);

        var external = settings.external();
        assertThat(external.replicas()).isEqualTo(2);
        assertThat(external.kafka())
                .isEqualTo(new KafkaSecurity(
                        new KafkaSecurity.Tls(certificate, new KafkaSecurity.Identity(certificate, key)),
                        new KafkaSecurity.Sasl(KafkaSecurity.Mechanism.SCRAM_SHA_512, "tiercel", "hunter2")));
        assertThat(external.spies().security())
                .isEqualTo(new KafkaSecurity(
                        new KafkaSecurity.Tls(certificate, null),
                        new KafkaSecurity.Sasl(KafkaSecurity.Mechanism.PLAIN, "spies", "hunter22")));
        assertThat(external.zookeeper())
                .isEqualTo(new EnsembleSecurity(
                        new EnsembleSecurity.Tls(folder.resolve("a.crt"), folder.resolve("a.pem")),
                        new EnsembleSecurity.Login(EnsembleSecurity.Scheme.SASL, "tiercel", "hunter2")));
        assertThat(settings + " " + external.kafka("k:9093", "tiercel").clientConfig())
                .doesNotContain("hunter2", "PRIVATE");
    }

    @Test
    void spiesShareTlsThatHoldsNoSecretAndNothingThatDoes() throws Exception {
        var open = parse("kafka: {bootstrap-servers: 'k:1', tls: {ca-file: a.crt}}")
                .external();
        var closed =
                parse("kafka: {bootstrap-servers: 'k:1', tls: {cert: a.pem}}").external();

        assertThat(open.kafkaForSpies("k:1", "p")).contains(open.kafka("k:1", "p"));
        assertThat(closed.kafkaForSpies("k:1", "p")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka: {tls: {}}                                  | kafka.tls is not for the embedded server
            zookeeper: {digest: {username: a, password: b}}   | zookeeper.digest is not for the embedded server
            K replicas: 0}                                    | kafka.replicas is 0, but must be
            K tls: true}                                      | kafka.tls must hold
            K tls: {ca-file: a.key}}                          | holds no PEM certificate
            K tls: {ca-file: none}}                           | kafka.tls.ca-file does not name a file
            K tls: {key: a.key}}                              | kafka.tls.cert is missing
            K tls: {cert: a.crt}}                             | holds no unencrypted PKCS #8 key
            K tls: {cert: a.crt, key: old.key}}               | kafka.tls.key cannot be used
            K tls: {cert: a.crt, key: other.key}}             | is not the certificate's
            K sasl: {username: a, password: hunter2}}         | kafka.sasl.mechanism is missing
            K sasl: {mechanism: gssapi, username: a, password: hunter2}}   | must be one of plain, scram-sha-256
            K sasl: {mechanism: plain, password: hunter2}}    | kafka.sasl.username is missing
            K sasl: {mechanism: plain, username: a}}          | or password-file must be given
            K sasl: {mechanism: plain, username: a, password-file: lines}} | on one line
            K tls: {cert: a.pem}, spies: {tls: {cert: a.pem}}} | has Tiercel's own key
            K tls: {cert: a.pem}, spies: {}}                  | kafka.spies is empty
            K sasl: &a {mechanism: plain, username: a, password: hunter2}, spies: {sasl: *a}} | has Tiercel's own user
            Z tls: {cert: a.crt, key: a.key}}                 | zookeeper.tls.key must be in the file of cert
            Z tls: {}, sasl: {username: a, password: hunter2}} | zookeeper.tls.ca-file is missing
            Z sasl: {username: 'a:b', password: hunter2}}     | zookeeper.sasl.username must be
            Z sasl: &a {username: a, password: hunter2}, digest: *a}       | cannot stand beside sasl
            """)
    void eachMistakeIsOneProblem(String yaml, String problem) {
        String whole = yaml.replaceFirst("^K", "kafka: {bootstrap-servers: 'k:1',")
                .replaceFirst("^Z", "zookeeper: {connect: z,");

        assertThatThrownBy(() -> parse(whole))
                .hasMessageContainingAll("has 1 problem", problem)
                .hasMessageNotContaining("hunter2");
    }
}
