package org.tiercel.app.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.app.Exit;
import org.tiercel.app.Main;
import org.tiercel.app.settings.DrillSettingsReader;
import org.tiercel.drill.Folder;
import org.tiercel.drill.plan.Graph;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.wire.Place;
import picocli.CommandLine;

/** All that comes before the cloud is touched. */
class DrillCommandTest {
    private static final Path EXAMPLE = Path.of(System.getProperty("tiercel.root"), "docs/examples/drill.yaml");

    private final StringWriter said = new StringWriter();

    @TempDir
    Path path;

    private Path config;

    @BeforeEach
    void write() throws Exception {
        config = Files.copy(EXAMPLE, path.resolve("drill.yaml"));
        Files.writeString(path.resolve("clouds.yaml"), """
                clouds:
                  staging:
                    auth: {auth_url: "http://127.0.0.1:1/v3", username: a, password: b, project_id: c, user_domain_id: d}
                """);
        var cast = new Place("nova-api", "rabbitmq", Place.Kind.CAST, "compute stop_instance", 1);
        new Folder(path).save(new Graph(Request.STOP, List.of(new Graph.Edge(cast, "nova-compute", 0))));
    }

    private int drill(String line, String typed) {
        CommandLine tiercel = Main.commandLine().setOut(new PrintWriter(said)).setErr(new PrintWriter(said));
        RunCommand run = tiercel.getSubcommands()
                .get("drill")
                .getSubcommands()
                .get("run")
                .getCommand();
        run.answers = new ByteArrayInputStream(typed.getBytes(UTF_8));
        return tiercel.execute(Stream.concat(
                        Stream.of(("drill " + line).split(" ", -1)), Stream.of("--config=" + config, "--dir=" + path))
                .toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({"run,y", "run,yes", "run,Staging", "run,''", "run --consent=lab,staging"})
    void nothingButTheCloudsNameIsConsent(String line, String typed) {
        assertThat(drill("plan", "")).isZero();

        assertThat(drill(line, typed)).isEqualTo(Exit.BAD_INPUT);

        assertThat(said.toString()).contains("nothing was done");
        assertThat(path.resolve("lock")).doesNotExist();
    }

    @Test
    void theSpecificationTurnsFaultsOffAndRepeatsThem() throws Exception {
        Files.writeString(
                config,
                Files.readString(config)
                        .replaceFirst("(?s)\nfaults:.*", "\nfaults: {lost-cast: Off, partition: [10s, 2m]}"));

        assertThat(drill("plan --fault=lost-cast,PARTITION", "")).isZero();

        assertThat(Folder.plansIn(List.of(path.resolve("plans"))))
                .map(Plan::seconds)
                .containsExactlyInAnyOrder(10L, 120L);
    }

    @ParameterizedTest
    @CsvSource({
        "plan --fault=flood,'--fault is flood, but must be one of sender-crash'",
        "plan --victim=swift,'must be one of hypervisor, nova-api'",
        "plan --sample=0,must be 1 or more",
        "plan --request=resize,passes these filters",
        "run,holds no plans",
        "score,holds no result"
    })
    void wrongUseSaysWhatToDo(String line, String complaint) {
        assertThat(drill(line, "")).isEqualTo(Exit.BAD_INPUT);
        assertThat(said.toString()).contains(complaint);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "service: keystone | service: keystoen | must be one of those under services",
                "protocol: amqp | protocol: amqps | Did you mean amqp?",
                "thaw: | thaws: | hooks.thaw is missing",
                "restore: | #restore: | must have restore with divert",
                "who: | #who: | give each proxy a from",
                "larger-flavor: | bigger: | server.larger-flavor is missing",
                "receiver-freeze: [20s, 70s] | receiver-freeze: 2h | from 1s to 1h",
                "cloud: staging | lab: drill.yaml | cannot stand beside lab"
            })
    void badSettingsNameTheirCause(String good, String bad, String complaint) throws Exception {
        Files.writeString(config, Files.readString(config).replace(good, bad));

        assertThatThrownBy(() -> DrillSettingsReader.read(config, Map.of())).hasMessageContaining(complaint);
    }
}
