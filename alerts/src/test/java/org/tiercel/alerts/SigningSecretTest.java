package org.tiercel.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SigningSecretTest {
    @TempDir
    Path folder;

    @Test
    void makesAPrivateSecretOnce() throws IOException {
        Path file = folder.resolve("data/webhook-secret");
        String secret = SigningSecret.loadOrCreate(file);

        assertThat(SigningSecret.key(secret)).hasSize(32);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(file.getParent().toFile().list()).containsExactly("webhook-secret");
        assertThat(SigningSecret.loadOrCreate(file))
                .isEqualTo(secret)
                .isNotEqualTo(SigningSecret.loadOrCreate(folder.resolve("other")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileAsAnEditorSavesIt(String charset) throws IOException {
        Path file = Files.writeString(
                folder.resolve("secret"), "\uFEFF" + FakeReceiver.SECRET + "\r\n\r\n", Charset.forName(charset));

        assertThat(SigningSecret.loadOrCreate(file)).isEqualTo(FakeReceiver.SECRET);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hush", "whsec_hush!"})
    void neitherUsesNorReplacesAnythingElse(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("secret"), text);

        assertThatThrownBy(() -> SigningSecret.loadOrCreate(file))
                .hasMessageStartingWith(file.toString())
                .hasMessageNotContaining("hush");
        assertThat(file).hasContent(text);
    }
}
