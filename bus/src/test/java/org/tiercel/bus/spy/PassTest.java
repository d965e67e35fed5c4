package org.tiercel.bus.spy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.core.BadInput;
import org.tiercel.core.spy.LocalDoor;

class PassTest {
    private static final HostKey KEY = new HostKey("compute-1", "0123456789abcdef0123456789abcdef".getBytes(UTF_8));
    private static final Kafka KAFKA = new Kafka("192.0.2.1:9475", "tiercel");
    private static final Kafka SECURED = new Kafka(
            "192.0.2.1:9093",
            "tiercel",
            new KafkaSecurity(
                    new KafkaSecurity.Tls("an authority\n", new KafkaSecurity.Identity("a chain\n", "hunter2\n")),
                    new KafkaSecurity.Sasl(KafkaSecurity.Mechanism.SCRAM_SHA_512, "spies", "hunter2 = \"é\"")),
            null);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAsAnEditorSavedIt(String charset) throws Exception {
        String saved = "\uFEFF" + text().replace("\n", " \r\n\r\n").replace("host =", "Host=");

        var pass = Pass.read(Files.writeString(folder.resolve("saved"), saved, Charset.forName(charset)));

        assertThat(pass.key().host()).isEqualTo("compute-1");
        assertThat(pass.key().secret()).isEqualTo(KEY.secret());
        assertThat(pass.kafka()).isEqualTo(KAFKA);
        assertThat(pass.clientConfig()).isEqualTo(KAFKA.clientConfig());
    }

    @ParameterizedTest
    @CsvSource({
        "certificate = none, '', it has no certificate",
        "certificate = none, certificate = MIIB, its certificate is not as",
        "key = MDEy, key = , its key is not as",
        "key = MDEy, key = *, its key is not as",
        "compute-1, a b, its host is not as",
        ":9475, '', its kafka is not as",
        "format = 1, format = 2, has a format that this Tiercel does not read",
        "format = 1, cloud: lab, line 2 is not",
        "prefix, kafka, line 5 repeats"
    })
    void damageIsNamedAndTheKeyIsNot(String from, String to, String error) throws Exception {
        Path file = Files.writeString(folder.resolve("bad"), text().replace(from, to));

        assertThatThrownBy(() -> Pass.read(file))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(error)
                .hasMessageNotContaining(SecretFile.encode(KEY.secret()).substring(8, 20));
    }

    @Test
    void aFileThatIsMissingOrHugeIsRefused() throws Exception {
        assertThatThrownBy(() -> Pass.read(folder.resolve("none"))).hasMessageContaining("no such file");
        Path huge = Files.write(folder.resolve("huge"), new byte[1 << 20]);
        assertThatThrownBy(() -> Pass.read(huge)).hasMessageContaining("limit of 64 KiB");
    }

    @Test
    void printingItShowsNoPassword() {
        var pass = new Pass(KEY, KAFKA, "a certificate");

        assertThat(pass + " " + pass.clientConfig()).contains("SASL_SSL").doesNotContain(KEY.password());
    }

    @Test
    void aPassForASecuredClusterComesBackWholeOrNotAtAll() throws Exception {
        Path file = folder.resolve("pass");
        new Pass(KEY, SECURED, null).write(file);
        var lines = Files.readAllLines(file);

        var pass = Pass.read(file);
        assertThat(pass.kafka()).isEqualTo(SECURED);
        assertThat(pass + " " + pass.clientConfig()).contains("SASL_SSL").doesNotContain("hunter2");
        for (int lost = 1; lost < lines.size(); lost++) {
            var rest = new ArrayList<>(lines);
            String line = rest.remove(lost);
            Files.write(file, rest);
            assertThatThrownBy(() -> Pass.read(file), line).isInstanceOf(BadInput.class);
        }
    }

    @Test
    void aBundleOfAuthoritiesIsRefusedBeforeAnyPassIsWritten() throws Exception {
        var bundle = new KafkaSecurity(new KafkaSecurity.Tls("a".repeat(200_000), null), null);

        Pass.checkRoomFor(SECURED);
        assertThatThrownBy(() -> Pass.checkRoomFor(new Kafka("192.0.2.1:9093", "tiercel", bundle, null)))
                .hasMessageContaining("only the cluster's authorities");
    }

    @Test
    void aLocalSpyFindsTheWayIntoASecuredClusterInTheFolder() throws Exception {
        var trust = TrustFolder.open(folder.resolve("trust"));

        LocalCluster.record(trust, SECURED);
        assertThat(Pass.local(door(trust), "a").kafka()).isEqualTo(SECURED);
        LocalCluster.record(trust, null);
        assertThatThrownBy(() -> Pass.local(door(trust), "a")).hasMessageContaining("Set kafka.spies");
        LocalCluster.forget(trust);
        assertThat(Pass.local(door(trust), "a").kafka()).isEqualTo(new Kafka("127.0.0.1:1", "tiercel"));
    }

    @Test
    void aLocalSpyReadsItsKeyFromTheFolderUntilItIsRevoked() throws Exception {
        var trust = TrustFolder.open(folder.resolve("trust"));

        assertThat(Pass.local(door(trust), "a").key().secret())
                .isEqualTo(trust.keys().of("a").orElseThrow().secret());
        trust.revoke(List.of("a"));
        assertThatThrownBy(() -> Pass.local(door(trust), "a")).hasMessageContaining("revoked");
    }

    @Test
    void aLocalSpyTakesNoKeyThatAnotherUserCouldChoose() throws Exception {
        var trust = TrustFolder.open(folder.resolve("trust"));
        if (Owner.caller() == 0) {
            Files.setAttribute(trust.path(), "unix:uid", 4242);
        }
        int stranger = Owner.of(trust.path()).uid() + 1;

        assertThatThrownBy(() -> Pass.local(door(trust), "a", 0, false)).hasMessageContaining("could then command");
        assertThatThrownBy(() -> Pass.local(door(trust), "a", stranger, true))
                .hasMessageContaining("could then command");
        assertThat(Pass.local(door(trust), "a", 0, true).key().host()).isEqualTo("a");

        Files.setPosixFilePermissions(trust.path(), PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThatThrownBy(() -> Pass.local(door(trust), "a", 0, true)).hasMessageContaining("may be written by other");
    }

    private static LocalDoor door(TrustFolder trust) {
        return new LocalDoor("127.0.0.1:1", "tiercel", trust.path().toString());
    }

    private String text() throws Exception {
        new Pass(KEY, KAFKA, null).write(folder.resolve("pass"));
        return Files.readString(folder.resolve("pass"));
    }
}
