package org.tiercel.bus.spy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.BadInput;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;

class TrustFolderTest {
    private static final Report ANSWER = new Report.Answer("a", "run", 1, "id", new Outcome(Outcome.Result.DONE, ""));

    @TempDir
    Path data;

    @Test
    void isMadeOnceAndForItsOwnerAlone() throws Exception {
        var opened = IntStream.range(0, 4)
                .mapToObj(i -> new FutureTask<>(this::open))
                .toList();
        opened.forEach(task -> new Thread(task).start());

        for (var task : opened) {
            assertThat(key(task.get(1, TimeUnit.MINUTES), "a").secret())
                    .isEqualTo(key(open(), "a").secret());
        }
        assertThat(data.resolve("new").toFile().list()).containsExactly("trust");
        assertThat(mode(open().path())).isEqualTo("rwx------");
        assertThat(mode(open().path().resolve("master"))).isEqualTo("rw-------");
    }

    @Test
    void aKeyOpensOnlyWhatItSealedForItsOwnHost() throws Exception {
        var a = key(open(), "a");
        var b = key(open(), "b");
        var elsewhere = key(TrustFolder.open(data.resolve("other")), "a");

        assertThat(a.openReport(a.seal(ANSWER))).contains(ANSWER);
        assertThat(a.openReport(b.seal(ANSWER))).isEmpty();
        assertThat(b.openReport(b.seal(ANSWER))).isEmpty();
        assertThat(a.openReport(elsewhere.seal(ANSWER))).isEmpty();
        assertThat(a.password()).isNotEqualTo(b.password());
    }

    @Test
    void anotherUserOfTheFolderSeesARevocationAndARenewalAtOnce() throws Exception {
        var running = open();
        var first = key(running, "a");
        var bystander = key(running, "b");

        open().enrol(List.of("a"));
        assertThat(key(running, "a").secret()).isEqualTo(first.secret());

        open().revoke(List.of("a"));
        open().enrol(List.of("a"));
        assertThat(running.keys().of("a")).isEmpty();

        open().renew(List.of("a"));
        assertThat(key(running, "a").openReport(first.seal(ANSWER))).isEmpty();
        assertThat(key(running, "b").secret()).isEqualTo(bystander.secret());
    }

    @Test
    void aRestoredFolderDoesNotGiveOutTheKeyOfALostRenewal() throws Exception {
        var trust = open();
        Path hosts = trust.path().resolve("hosts");
        Files.writeString(hosts, "a 1 enrolled\n");
        var lost = key(open(), "a").secret();
        Files.writeString(hosts, "a 0 enrolled\n");

        open().renew(List.of("a"));

        assertThat(key(open(), "a").secret()).isNotEqualTo(lost);
    }

    @Test
    void aLostOrDamagedListOfHostsBringsNoRevokedKeyBack() throws Exception {
        var trust = open();
        trust.revoke(List.of("a"));
        Path hosts = trust.path().resolve("hosts");

        Files.writeString(hosts, "a 0 revo");
        assertThatThrownBy(trust::keys).isInstanceOf(BadInput.class).hasMessageContaining("hosts is damaged: line 1");
        Files.delete(hosts);
        assertThatThrownBy(trust::keys).isInstanceOf(BadInput.class).hasMessageContaining("hosts cannot be read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-a", "../a", "a b", "a:b", "a\n", "a\"b", "é"})
    void whatIsNoHostsNameHasNoKey(String name) throws Exception {
        assertThat(open().keys().of(name)).isEmpty();
        assertThatThrownBy(() -> open().enrol(List.of(name))).hasMessageContaining("cannot be a host's name");
    }

    private TrustFolder open() throws BadInput {
        return TrustFolder.open(data.resolve("new/trust"));
    }

    private static HostKey key(TrustFolder trust, String host) throws BadInput {
        return trust.keys().of(host).orElseThrow();
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
