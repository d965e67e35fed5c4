package org.tiercel.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.core.BadInput;
import org.tiercel.core.Directory;
import org.tiercel.web.Access;
import org.tiercel.web.Role;
import picocli.CommandLine;

class HttpSettingsTest {
    @TempDir
    Path folder;

    private Settings read(String yaml) throws BadInput {
        return SettingsReader.parse("tiercel.yaml", "bus: {urls: 'rabbit://mq/'}\n" + yaml, folder);
    }

    @Test
    void whatTheTokenCommandPrintsIsASettingThatAdmitsItsToken() throws BadInput {
        var out = new StringWriter();
        new CommandLine(new TokenCommand()).setOut(new PrintWriter(out)).execute("007", "--role", "Operator");
        String token = out.toString().replaceFirst("(?s).*TIERCEL_TOKEN=", "").strip();

        assertThat(read(out.toString()).access().tokens())
                .containsExactly(new Access.Token("007", Role.OPERATOR, Access.sha256(token)));
    }

    @Test
    void beyondLoopbackItTakesALoginAndAWordOnTls() throws BadInput {
        String yaml = """
                http:
                  listen: 0.0.0.0:9474
                  public-url: HTTPS://Tiercel.Example.org:443/
                  keystone: {project: ops, operator-roles: [Admin, on-call]}
                """;

        assertThatThrownBy(() -> read(yaml)).hasMessageContaining("line 3").hasMessageContaining("in the clear");
        Access access = read(yaml + "  allow-plain: true").access();
        assertThat(access.publicUrl()).hasToString("https://tiercel.example.org");
        assertThat(access.keystone())
                .isEqualTo(new Access.Keystone(
                        new Directory.Scope("ops", "Default", "Default"),
                        Set.of("admin", "on-call"),
                        Set.of("reader")));
    }
}
