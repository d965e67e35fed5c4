package org.tiercel.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.tiercel.core.Layer.State.DOWN;
import static org.tiercel.core.Layer.State.SUSPECT;
import static org.tiercel.core.Layer.State.UP;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Layer;
import org.tiercel.core.Silence;

/** The commands about hosts: {@code layers}, {@code silence}, and their part of {@code status}. */
class HostCommandsTest extends ServedCommands {
    @BeforeEach
    void watch() {
        service.layer("nova-compute", "compute-10", UP, "answers");
        service.layer("nova-compute", "compute-2", UP, "answers");
        service.layer("nova-compute", "compute-3", DOWN, "killed by SIGKILL");
        service.layer("spy", "compute-3", UP, "reports");
        service.layer("host", "compute-3", UP, "beats");
        service.layer("spy", "compute-1", SUSPECT, "silent");
    }

    @Test
    void listsTroubledHostsFirst() {
        service.layers.add(new Layer("nova-conductor:mq", "nova-conductor", null, UP, "answers", service.earlier));

        assertThat(run(new LayersCommand())).isEqualTo(new Run(1, """
            NAME        HOST  SPY      NOVA-COMPUTE
            compute-3   up    up       DOWN
            compute-1   -     SUSPECT  -
            compute-2   -     -        up
            compute-10  -     -        up

            Troubled
              nova-compute on compute-3  down     5 h  killed by SIGKILL
              spy on compute-1           suspect  5 h  silent

            Shared services
              nova-conductor:mq  up  5 h  answers

            Next
              tiercel findings --url URL  # see what is wrong
            """, ""));
    }

    @Test
    void leavesOutOnlyHealthyHostsAndOnlyFromTheTable() throws IOException {
        IntStream.range(100, 130).forEach(n -> service.layer("host", "a-" + n, UP, "beats"));

        assertThat(run(new LayersCommand()).out())
                .contains("compute-3 ", "a-119", "and 12 more hosts")
                .doesNotContain("a-120");
        assertThat(run(new LayersCommand(), "--all").out())
                .contains("a-129", "compute-10")
                .doesNotContain("more hosts");
        assertThat(run(new LayersCommand(), "--json").json().get("items")).hasSize(36);
    }

    @Test
    void showsOneHost() {
        assertThat(run(new LayersCommand(), "--host", "compute-2")).isEqualTo(new Run(0, """
            LAYER         STATE  FOR  DETAIL
            nova-compute  up     5 h  answers
            """, ""));
        assertThat(run(new LayersCommand(), "--host", "compte-2"))
                .isEqualTo(new Run(2, "", "tiercel: there is no host 'compte-2'. Did you mean compute-2?\n"));
    }

    @Test
    void makesListsAndEndsSilences() throws IOException {
        Run made = run(
                new SilenceCommand(),
                "compute-3",
                "--layer",
                "nova-compute",
                "--for",
                "5h30m",
                "--reason",
                "new \033[2Jkernel");
        run(new SilenceCommand(), "compute-3");
        JsonNode third = run(new SilenceCommand(), "compute-2", "--json").json();

        assertThat(made.out())
                .startsWith("Silenced nova-compute on compute-3 until ")
                .contains("tiercel silence --end s-1");
        assertThat(made.err()).isEmpty();
        assertThat(third.get("id").asText()).isEqualTo("s-3");
        assertThat(service.silences)
                .extracting(
                        Silence::layer,
                        silence -> Duration.between(silence.createdAt(), silence.endsAt())
                                .toMinutes())
                .containsExactly(tuple("nova-compute", 330L), tuple(null, 60L), tuple(null, 60L));
        assertThat(run(new SilenceCommand()).out())
                .containsPattern("s-1 +compute-3 +nova-compute +5 h .* new \\\\u001b")
                .containsPattern("s-3 +compute-2 +all");
        assertThat(run(new StatusCommand()).out())
                .containsSubsequence(
                        "Hosts     1 up",
                        "Spies     1 up, 1 suspect",
                        "Down      nova-compute on compute-3",
                        "Suspect   spy on compute-1",
                        "Silenced  nova-compute on compute-3, for another 5 h: new");

        assertThat(run(new SilenceCommand(), "--end", "compute-3", "--json")
                        .json()
                        .findValuesAsText("id"))
                .containsExactly("s-1", "s-2");
        assertThat(run(new SilenceCommand(), "--end", "s-3").out())
                .isEqualTo("Ended the silence of compute-2 (s-3).\n");
        assertThat(run(new SilenceCommand()).out()).isEqualTo("No silences.\n");
    }

    @ParameterizedTest
    @CsvSource({"Compute-3, spy, Did you mean compute-3?", "compute-3, nova_compute, Did you mean nova-compute?"})
    void warnsOfAnUnknownNameAndSilencesItAllTheSame(String host, String layer, String hint) {
        Run run = run(new SilenceCommand(), host, "--layer", layer);

        assertThat(run.status()).isZero();
        assertThat(run.err()).startsWith("warning: ").contains(hint);
        assertThat(service.silences).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "--for 1h, name the host",
        "compute-2 --for 90, needs a unit",
        "compute-*, wildcard",
        "--end compute-2 --layer spy, --end takes no",
        "--end compute-2, no silence has the id or the host 'compute-2'"
    })
    void refusesWrongUse(String arguments, String message) {
        Run run = run(new SilenceCommand(), arguments.split(" ", -1));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message).hasLineCount(1);
        assertThat(service.silences).isEmpty();
    }

    @Test
    void saysWhenNoSilenceCouldBeMade() {
        service.loseZooKeeper();

        assertThat(run(new SilenceCommand(), "compute-2")).isEqualTo(new Run(3, "", "tiercel: ZooKeeper is away.\n"));
    }
}
