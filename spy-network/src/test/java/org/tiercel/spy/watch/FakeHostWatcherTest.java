package org.tiercel.spy.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.tiercel.core.spy.Outcome.Result.DONE;
import static org.tiercel.core.spy.Outcome.Result.FAILED;
import static org.tiercel.core.spy.Outcome.Result.REFUSED;
import static org.tiercel.core.spy.Watched.Condition.ABSENT;
import static org.tiercel.core.spy.Watched.Condition.CRASHED;
import static org.tiercel.core.spy.Watched.Condition.RUNNING;
import static org.tiercel.core.spy.Watched.Condition.STOPPED;
import static org.tiercel.core.spy.Watched.Condition.VANISHED;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Watched;
import org.tiercel.spy.watch.FakeHost.Fake;
import org.tiercel.spy.watch.WatchOptions.Restart;
import org.tiercel.spy.watch.WatchOptions.Watch;

/** What real processes cannot be made to show: systemd, containers, reboots and the passing of days. */
class FakeHostWatcherTest {
    private static final String API = "nova-api";
    private static final String COMPUTE = "nova-compute";
    private static final String UNIT = "/system.slice/nova-api.service";
    private static final String SERVER = "9f0c1b2a-3d4e-4f50-8a6b-7c8d9e0f1a2b";

    @TempDir
    Path folder;

    private final List<Watch> watches = new ArrayList<>();
    private final Map<String, Restart> restarts = new HashMap<>(Map.of(API, new Restart(List.of())));
    private String name = FakeHost.NAME;
    private FakeHost host;
    private Heard heard;
    private HostWatcher watcher;

    @BeforeEach
    void boot() throws IOException {
        host = new FakeHost(folder);
    }

    @AfterEach
    void stop() {
        watcher.close();
    }

    private void start() throws IOException {
        heard = new Heard();
        watcher = HostWatcher.start(
                new WatchOptions(name, true, watches, restarts, folder.resolve("spy")), heard, host.machine);
    }

    private void pass(Duration time) throws Exception {
        host.pass(time);
        watcher.tick();
    }

    private Outcome restart(String layer) throws Exception {
        host.pass(Duration.ofSeconds(2));
        return watcher.restart(layer, heard.of(layer).get(0).process());
    }

    private Fake compute(String of) throws IOException {
        return host.service(COMPUTE).file("/etc/nova/nova.conf", "[DEFAULT]\nhost=" + of + "\n");
    }

    private void systemdSays(String state, String result, Fake main) throws IOException {
        host.program(
                "systemctl",
                "echo ActiveState=%s; echo Result=%s; echo ExecMainPID=%d".formatted(state, result, main.pid));
    }

    @Test
    void aForkThatIsYoungerThanTheSpysClockIsNoSuccessor() throws Exception {
        Fake compute = compute(name).run();
        start();
        compute.fork()
                .bornAtUptime(105)
                .file("/etc/nova/nova.conf", "[DEFAULT]\nhost=" + name)
                .run();
        compute.exits(Libc.SIGKILL);
        heard.story(COMPUTE, RUNNING, CRASHED);
        compute.vanishes();
        pass(Duration.ofSeconds(11));
        watcher.scan(true);

        assertThat(heard.conditions(COMPUTE)).containsExactly(RUNNING, CRASHED);
    }

    @Test
    void findsEachServiceOnceAtTheTopOfItsFamily() throws Exception {
        Fake api = host.service(API)
                .under(host.process("dumb-init", "--", API).run())
                .run();
        api.fork().run();
        Fake apache = host.process("/usr/sbin/httpd", "-DFOREGROUND").run();
        apache.fork("(wsgi:keystone)", "-DFOREGROUND").run();
        apache.fork("(wsgi:keystone)", "-DFOREGROUND").run();
        apache.fork("cinder_wsgi", "-DFOREGROUND").run();
        host.process("neutron-server: rpc worker (orphaned)").run();
        compute("another-host").run();
        start();
        watcher.scan(true);

        assertThat(watcher.layers())
                .extracting(Watched::layer, Watched::detail)
                .containsExactly(
                        tuple("cinder-api", "process " + apache.pid + " runs"),
                        tuple("keystone", "process " + apache.pid + " runs"),
                        tuple(API, "process " + api.pid + " runs"));
        assertThat(heard.all()).hasSize(3);
    }

    @Test
    void onASharedMachineTakesOnlyWhatNamesItsHost() throws Exception {
        name = "compute-1";
        host.service(API).run();
        host.service("cinder-volume")
                .file("/etc/cinder/cinder.conf", "[DEFAULT]\nhost=compute-1\n")
                .run();
        compute("compute-2").run();
        host.service(COMPUTE, "--config-file=/unreadable.conf").run();
        start();

        assertThat(watcher.layers()).extracting(Watched::layer).containsExactly("cinder-volume");
    }

    @Test
    void aWatchNeverTakesAnotherHostsComputeForASuccessor() throws Exception {
        name = "compute-2";
        watches.add(new Watch("compute", COMPUTE, null, null));
        compute("compute-1").run();
        Fake own = compute("compute-2").run();
        start();
        own.exits(9);
        heard.story(COMPUTE, RUNNING, CRASHED);
        watcher.scan(true);

        assertThat(watcher.layers())
                .extracting(Watched::layer, Watched::condition)
                .containsExactly(tuple(COMPUTE, CRASHED));
    }

    @Test
    void aWatchedComputeIsTheLayerNovaComputeWhateverItsHost() throws Exception {
        watches.add(new Watch("mine", "odd.conf", null, null));
        start();
        heard.story("mine", ABSENT);
        host.service(COMPUTE, "--config-file=/odd.conf")
                .file("/odd.conf", "[DEFAULT]\nhost=odd\n")
                .run();
        watcher.scan(true);

        assertThat(watcher.layers())
                .extracting(Watched::layer, Watched::condition)
                .containsExactly(tuple(COMPUTE, RUNNING));
    }

    @Test
    void aSecondInstanceKeepsItsNameAcrossRestarts() throws Exception {
        Fake first = host.service(API, "--cell=1").run();
        Fake second = host.service(API, "--cell=2").run();
        start();
        first.exits(0);
        second.exits(0);
        heard.story(API, RUNNING, STOPPED);
        heard.story("nova-api-2", RUNNING, STOPPED);
        host.service(API, "--cell=2").run();
        watcher.scan(true);

        heard.story("nova-api-2", RUNNING, STOPPED, RUNNING);
        heard.story(API, RUNNING, STOPPED);
    }

    @Test
    void anOldShellThatBecomesTheSuccessorIsNoticed() throws Exception {
        Fake api = host.service(API).run();
        Fake entrypoint =
                host.process("/bin/bash", "/usr/local/bin/kolla_start").run();
        host.pass(Duration.ofDays(1));
        start();
        api.exits(9);
        heard.story(API, RUNNING, CRASHED);
        pass(Duration.ofSeconds(1));
        entrypoint.becomes("/usr/bin/python3", "/usr/bin/nova-api");
        pass(Duration.ofSeconds(1));

        assertThat(heard.conditions(API)).containsExactly(RUNNING, CRASHED, RUNNING);
    }

    @Test
    void onlyAWorkerThatCrashesUnderALivingParentHasDied() throws Exception {
        Fake api = host.service(API).run();
        Fake retired = api.fork().run();
        Fake crashing = api.fork().run();
        Fake compute = compute(name).run();
        Fake errand = compute.fork().run();
        start();
        retired.exits(0);
        errand.exits(9);
        crashing.exits(11);
        Heard.until(() -> {
            host.pass(Duration.ofMillis(100));
            return heard.all().stream().anyMatch(Happening.WorkerDied.class::isInstance);
        });
        pass(Duration.ofSeconds(1));

        assertThat(heard.all())
                .filteredOn(Happening.WorkerDied.class::isInstance)
                .containsExactly(
                        new Happening.WorkerDied(API, "worker process " + crashing.pid + " was killed by SIGSEGV"));
    }

    @Test
    void anUnreadableFileOrALostMainThreadIsNoExit() throws Exception {
        Fake unreadable = host.service(API).run();
        Fake headless = host.service("heat-engine").run();
        Fake witness = host.service("glance-api").run();
        start();
        Files.delete(unreadable.at("stat"));
        headless.losesMainThread();
        witness.passesItsNumberTo("stranger");
        heard.story("glance-api", RUNNING, VANISHED);
        pass(Duration.ofSeconds(5));

        assertThat(heard.conditions(API)).containsExactly(RUNNING);
        assertThat(heard.conditions("heat-engine")).containsExactly(RUNNING);
        headless.exits(9);
        heard.story("heat-engine", RUNNING, CRASHED);
    }

    @Test
    void theZeroThatIsShownToAnOutsiderIsNoPlannedStop() throws Exception {
        Fake api = host.service(API).secret().run();
        start();
        api.exits(0);

        heard.story(API, RUNNING, VANISHED);
    }

    @Test
    void remembersAcrossItsOwnRestartButNotAcrossAReboot() throws Exception {
        host.program("systemctl", "");
        watches.add(new Watch("database", "mariadbd", null, null));
        Fake crashed = host.service(API).in(UNIT).run();
        Fake leaving = host.service("heat-engine").run();
        Fake guest = host.process("lab-guest " + name + " " + SERVER).run();
        host.service("glance-api").run();
        start();
        crashed.exits(9);
        Watched crash = heard.story(API, RUNNING, CRASHED);
        watcher.close();
        leaving.vanishes();
        guest.vanishes();
        start();

        heard.story("heat-engine", VANISHED);
        assertThat(heard.all())
                .hasSize(2)
                .contains(new Happening.GuestExited(
                        SERVER, VANISHED, "process " + guest.pid + " exited, and nothing tells how"));
        assertThat(watcher.layers()).hasSize(4).contains(crash);
        host.pass(Duration.ofSeconds(2));
        assertThat(watcher.restart(API, crash.process()).result()).isEqualTo(DONE);

        watcher.close();
        host.boot("boot-2");
        start();
        assertThat(watcher.layers()).extracting(Watched::layer).containsExactly("database", "glance-api");
        assertThat(heard.story("glance-api", RUNNING).process()).startsWith("boot-2/");
    }

    @Test
    void aStopThatAFullDiskKeptFromItsMemoryDoesNotComeBackAsADeath() throws Exception {
        Fake api = host.service(API).run();
        start();
        Files.createDirectory(folder.resolve("spy/processes.json.new"));
        api.exits(15);
        heard.story(API, RUNNING, STOPPED);
        watcher.close();

        start();

        assertThat(heard.conditions(API)).doesNotContain(VANISHED);
    }

    @Test
    void findsNoMoreLayersThanAHeartbeatMayHold() throws Exception {
        for (int number = 0; number < 260; number++) {
            host.service(API, "--cell=" + number).run();
        }
        start();
        compute(name).run();
        watcher.scan(true);

        assertThat(watcher.layers()).hasSize(256).extracting(Watched::layer).contains(COMPUTE);
    }

    @Test
    void aComputeThatWasReplacedMeanwhileIsOnlyANewIncarnation() throws Exception {
        Fake old = compute(name).run();
        start();
        String before = heard.story(COMPUTE, RUNNING).process();
        watcher.close();
        old.vanishes();
        compute(name).run();
        start();

        assertThat(heard.story(COMPUTE, RUNNING).process()).isNotEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{\"format\":1,\"val",
                "{\"format\":9,\"value\":{}}",
                "{\"format\":1,\"value\":{\"boot_id\":\"boot-1\",\"host\":\"node-7\",\"layers\":[{}],\"guests\":[null]}}"
            })
    void startsAfreshFromADamagedMemory(String content) throws Exception {
        host.write(folder.resolve("spy/processes.json"), content);
        host.service(API).run();
        start();

        heard.story(API, RUNNING);
    }

    @Test
    void forgetsAServiceThatHasBeenStoppedForAWeek() throws Exception {
        Fake stopped = host.service(API).run();
        Fake crashed = host.service("heat-engine").run();
        start();
        stopped.exits(15);
        crashed.exits(9);
        heard.story(API, RUNNING, STOPPED);
        heard.story("heat-engine", RUNNING, CRASHED);

        pass(Duration.ofDays(6));
        assertThat(watcher.layers()).hasSize(2);
        pass(Duration.ofDays(1));
        assertThat(watcher.layers()).extracting(Watched::layer).containsExactly("heat-engine");
    }

    @ParameterizedTest
    @CsvSource({UNIT + ", systemctl restart nova-api.service", "/docker/$ID, docker restart $ID"})
    void restartsThroughTheUnitOrContainer(String cgroup, String call) throws Exception {
        String id = "c0".repeat(32);
        host.program("systemctl", "");
        host.program("docker", "");
        Fake init = host.process("dumb-init", "kolla_start")
                .in(cgroup.replace("$ID", id))
                .run();
        Fake api = host.service(API).under(init).in(cgroup.replace("$ID", id)).run();
        start();
        api.exits(9);
        assertThat(heard.story(API, RUNNING, CRASHED).restartable()).isTrue();

        assertThat(restart(API).result()).isEqualTo(DONE);
        assertThat(host.calls()).containsOnlyOnce(call.replace("$ID", id));
    }

    @ParameterizedTest
    @CsvSource({
        "/system.slice/tiercel-spy.service, sh",
        "/user.slice/user-0.slice/session-1.scope, sh",
        "/system.slice/stack.service, runsvdir"
    })
    void neverRestartsAUnitThatIsNotTheServicesOwn(String cgroup, String parent) throws Exception {
        host.program("systemctl", "");
        host.service(API)
                .under(host.process(parent).in(cgroup).run())
                .in(cgroup)
                .run();
        start();

        assertThat(heard.story(API, RUNNING).restartable()).isFalse();
        assertThat(restart(API).result()).isEqualTo(REFUSED);
        assertThat(host.calls()).isEmpty();
    }

    @Test
    void leavesTheRestartToASystemdThatIsAboutToDoIt() throws Exception {
        Fake api = host.service(API).in(UNIT).run();
        systemdSays("activating", "signal", api);
        start();
        api.exits(9);
        heard.story(API, RUNNING, CRASHED);

        assertThat(restart(API))
                .isEqualTo(new Outcome(REFUSED, "nova-api was not restarted: its supervisor is starting it again"));
        assertThat(host.calls()).noneMatch(call -> call.contains("restart"));
    }

    @Test
    void aStopThatSystemdEndedWithSigkillWasPlanned() throws Exception {
        Fake api = host.service(API).in(UNIT).run();
        systemdSays("failed", "timeout", api);
        start();
        api.exits(9);

        heard.story(API, RUNNING, CRASHED, STOPPED);
        assertThat(restart(API).detail()).endsWith("it was stopped on purpose");
    }

    @ParameterizedTest
    @CsvSource({"inactive, success, STOPPED", "failed, oom-kill, CRASHED"})
    void systemdTellsWhatTheKernelCouldNot(String state, String result, Watched.Condition condition) throws Exception {
        Fake api = host.service(API).in(UNIT).run();
        systemdSays(state, result, api);
        start();
        api.vanishes();

        heard.story(API, RUNNING, VANISHED, condition);
    }

    @Test
    void startsNothingBesideAProcessThatItCannotKill() throws Exception {
        host.program("start", "");
        restarts.put(API, new Restart(List.of("start")));
        host.service(API).run();
        start();

        assertThat(restart(API).result()).isEqualTo(FAILED);
        assertThat(host.calls()).isEmpty();
    }

    @Test
    void restartsALayerOnceAtATime() throws Exception {
        Path go = folder.resolve("go");
        host.program("start", "until [ -e '%s' ]; do sleep 0.02; done".formatted(go));
        restarts.put(API, new Restart(List.of("start", "$HOME; x")));
        Fake api = host.service(API).run();
        start();
        api.exits(9);
        String process = heard.story(API, RUNNING, CRASHED).process();
        var first = new FutureTask<>(() -> restart(API));
        new Thread(first).start();
        Heard.until(() -> !host.calls().isEmpty());

        Outcome second = watcher.restart(API, process);
        Files.createFile(go);

        assertThat(second.detail()).endsWith("a restart is under way");
        assertThat(first.get(30, TimeUnit.SECONDS).result()).isEqualTo(DONE);
        assertThat(host.calls()).containsExactly("start $HOME; x");
    }
}
