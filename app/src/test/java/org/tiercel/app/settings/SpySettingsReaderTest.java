package org.tiercel.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.BadInput;
import org.tiercel.spy.SpyOptions;
import org.tiercel.spy.caps.CapOptions;
import org.tiercel.spy.log.LogOptions;
import org.tiercel.spy.watch.WatchOptions;

class SpySettingsReaderTest {
    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(Map.of("XDG_STATE_HOME", "/state"));

    @BeforeEach
    void enrol() throws BadInput {
        new Pass(new HostKey("compute-1", new byte[32]), new Kafka("127.0.0.1:1", "tiercel"), null)
                .write(folder.resolve("compute-1.pass"));
    }

    @Test
    void withNoSettingsEachHostHasAFolderAndAPortOfItsOwn() throws BadInput {
        SpyOptions unnamed = read(null, null).options();
        SpyOptions named =
                read(null, "compute-2", "Libvirt=libvirtd --timeout=0").options();

        assertThat(unnamed.dataDir()).hasToString("/state/tiercel/spy/this-machine");
        assertThat(named.dataDir()).hasToString("/state/tiercel/spy/compute-2");
        assertThat(named.listen()).hasToString("/127.0.0.1:0");
        assertThat(named.log()).isEqualTo(LogOptions.DEFAULT);
        assertThat(named.watch().restarts()).isEmpty();
        assertThat(named.watch().watches())
                .containsExactly(new WatchOptions.Watch("libvirt", "libvirtd --timeout=0", null, null));

        environment.put("STATE_DIRECTORY", "/unit:/another");
        assertThat(read(null, "compute-2").options().dataDir()).hasToString("/unit/spy/compute-2");
    }

    @Test
    void guestsAreEndedOnlyWhereThatIsAskedFor() throws Exception {
        assertThat(read(null, null).options().watch().endGuests()).isFalse();
        assertThat(read(write("end-guests: true"), null).options().watch().endGuests())
                .isTrue();
    }

    @Test
    void aPassNamesTheHostAndOpensThePort() throws Exception {
        Path file = write("pass: compute-1.pass");

        assertThat(read(file, null).options().host()).isEqualTo("compute-1");
        assertThat(read(file, "compute-1").options().listen()).hasToString("/0.0.0.0:9475");
        assertThatThrownBy(() -> read(file, "compute-2")).hasMessageContaining("the pass is for compute-1");
    }

    @Test
    void readsEverySettingAsWindowsSavesIt() throws Exception {
        Path file = Files.writeString(folder.resolve("spy.yaml"), """
                Host: compute-1
                data-dir: ./spy-data
                listen: "[::]:9000"
                advertise: 10.0.0.5:9475
                heartbeat-every: 500ms
                discover: No

                log: {mode: Optimistic, max-size: 1.5 mib}
                Watch: {LibVirt: {pid-file: libvirtd.pid}, mariadb: {pattern: "maria.*d"}}
                restart:
                  nova-compute: {command: [./restart, nova/compute]}
                  LibVirt: true
                  mariadb: false
                """.replace("\n", "\r\n"), StandardCharsets.UTF_16);

        SpyOptions options = read(file, null).options();

        assertThat(options.host()).isEqualTo("compute-1");
        assertThat(options.dataDir()).isEqualTo(folder.resolve("spy-data"));
        assertThat(options.listen().getPort()).isEqualTo(9000);
        assertThat(options.advertise()).containsExactly("10.0.0.5:9475");
        assertThat(options.heartbeatEvery()).hasMillis(500);
        assertThat(options.log()).isEqualTo(new LogOptions(LogOptions.Mode.OPTIMISTIC, 1536 << 10));
        assertThat(options.watch().discover()).isFalse();
        assertThat(options.watch().watches())
                .extracting(WatchOptions.Watch::layer, WatchOptions.Watch::pidFile, each -> "" + each.pattern())
                .containsExactly(
                        tuple("libvirt", folder.resolve("libvirtd.pid"), "null"), tuple("mariadb", null, "maria.*d"));
        assertThat(options.watch().restarts())
                .isEqualTo(Map.of(
                        "nova-compute", new WatchOptions.Restart(List.of(folder + "/restart", "nova/compute")),
                        "libvirt", new WatchOptions.Restart(List.of())));
    }

    @Test
    void theExampleIsValidAlsoWithEveryLineSwitchedOn() throws Exception {
        String example = Files.readString(Path.of(System.getProperty("tiercel.root"), "spy.example.yaml"));

        assertThat(read(write(example), null).options().watch().restarts()).isEmpty();
        assertThat(read(write(example.replaceAll("(?m)^#(?=[a-z]|  )", "")), null)
                        .options()
                        .watch()
                        .restarts())
                .containsKey("nova-compute");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hots: a                                    | hots is not a setting. Did you mean host?
            host: ../a                                 | host must be Nova's name
            {host: b, pass: compute-1.pass}            | host is b, but the pass is for compute-1
            pass: none.pass                            | pass cannot be used
            data-dir: compute-1.pass                   | which is not a folder
            listen: example.org:1                      | listen must be an IP address and a port
            advertise: [0.0.0.0:9475]                  | advertise[1] must be an IP address
            heartbeat-every: 2m                        | must be from 100ms to 1m
            log: {mode: pesimistic}                    | Did you mean pessimistic?
            log: {max-size: 64}                        | log.max-size is 64, but must be a size
            watch: {spy: {text: a}}                    | which is Tiercel's own
            watch: {"a:b": {text: a}}                  | must name each layer in
            watch: {a: {text: a, pattern: a}}          | watch.a must have exactly one of
            watch: {a: }                               | watch.a must have exactly one of
            watch: {a: b}                              | watch.a must hold `key: value` lines
            watch: {a: {pattern: "("}}                 | is not a regular expression
            watch: {a: {pattern: "a*"}}                | would fit any process
            watch: {a: {text: a}, A: {text: b}}        | watch.a is already set
            restart: [a]                               | restart must hold `key: value` lines
            restart: {a: maybe}                        | restart.a must be true, false, or
            restart: {a: {}}                           | restart.a.command is missing
            restart: {a: {command: systemctl start a}} | runs without a shell
            """)
    void namesTheLineAndTheCause(String yaml, String advice) throws IOException {
        Path file = write("\n" + yaml);

        assertThatThrownBy(() -> read(file, null))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll(file + " has 1 problem", "line 2: ", advice);
    }

    @ParameterizedTest
    @ValueSource(strings = {"libvirt", "libvirt=", "=libvirtd", "host=a", "a=b,a=c"})
    void refusesABadWatchOption(String watches) {
        assertThatThrownBy(() -> read(null, null, watches.split(",")))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("--watch ");
    }

    @Test
    void capsGuestsOnlyWhereItsSettingsSayHow() throws Exception {
        SpyOptions usual = read(write("cap-guests: no"), null).options();
        SpyOptions kolla = read(write("cap-guests: Libvirt\nvirsh: [docker, exec, nova_libvirt, virsh]"), null)
                .options();

        assertThat(usual.caps()).isEqualTo(CapOptions.OFF);
        assertThat(kolla.caps())
                .isEqualTo(
                        new CapOptions(CapOptions.Means.LIBVIRT, List.of("docker", "exec", "nova_libvirt", "virsh")));
        assertThatThrownBy(() -> read(write("cap-guests: true"), null)).hasMessageContaining("off, cgroups, libvirt");
        assertThat(List.of(usual, kolla, read(write("end-guests: true"), null).options()))
                .map(SpyOptions::mayAct)
                .containsExactly(false, true, true);
    }

    private Path write(String yaml) throws IOException {
        return Files.writeString(folder.resolve("spy.yaml"), yaml);
    }

    private SpySettings read(Path file, String host, String... watches) throws BadInput {
        return SpySettingsReader.read(
                new SpyArguments(file, host, List.of(watches), environment, () -> "this-machine"));
    }
}
