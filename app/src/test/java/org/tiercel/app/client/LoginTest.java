package org.tiercel.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.spy.link.Run;
import org.tiercel.web.Access;
import org.tiercel.web.Role;

class LoginTest extends ServedCommands {
    private static final String TOKEN = "a-token-of-some-length";

    @TempDir
    Path folder;

    @Override
    Access access() {
        return new Access(
                List.of(new Access.Token("night-shift", Role.OPERATOR, Access.sha256(TOKEN))), null, null, false, null);
    }

    @Test
    void aTokenFileSteersAndTheTrailNamesItsHolder() throws IOException {
        String file = Files.writeString(folder.resolve("token"), "\uFEFF" + TOKEN + "\r\n\r\n")
                .toString();

        assertThat(run(new PauseCommand(), "--token-file", file).status()).isZero();

        assertThat(run(new TrailCommand(), "--token-file", file).out())
                .containsPattern("night-shift +127.0.0.1 +pause +- +done");
    }

    @ParameterizedTest
    @CsvSource({
        "another-token-of-some-length, the token is not accepted. Set TIERCEL_TOKEN",
        "hunter2, must hold one token"
    })
    void aWrongTokenIsNotRepeated(String token, String error) throws IOException {
        Run run = run(
                new PauseCommand(),
                "--token-file",
                Files.writeString(folder.resolve("token"), token).toString());

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(error).doesNotContain(token);
    }
}
