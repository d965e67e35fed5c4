package org.tiercel.spy.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.spy.Outcome.Result.DONE;
import static org.tiercel.core.spy.Outcome.Result.FAILED;
import static org.tiercel.core.spy.Outcome.Result.REFUSED;
import static org.tiercel.core.spy.Watched.Condition.ABSENT;
import static org.tiercel.core.spy.Watched.Condition.CRASHED;
import static org.tiercel.core.spy.Watched.Condition.FROZEN;
import static org.tiercel.core.spy.Watched.Condition.RUNNING;
import static org.tiercel.core.spy.Watched.Condition.STOPPED;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Watched;
import org.tiercel.spy.watch.Puppets.Puppet;
import org.tiercel.spy.watch.WatchOptions.Restart;
import org.tiercel.spy.watch.WatchOptions.Watch;

/** Real processes on the real kernel. The host's name is new each time, so no other process is ever taken. */
class HostWatcherTest {
    private static final String COMPUTE = "nova-compute";
    private static final String CONDUCTOR = "nova-conductor";

    @TempDir
    Path folder;

    private final String host = "host-" + UUID.randomUUID();
    private final Heard heard = new Heard();
    private final List<Watch> watches = new ArrayList<>();
    private final Map<String, Restart> restarts = new HashMap<>();
    private boolean endGuests;
    private Puppets puppets;
    private String settings;
    private HostWatcher watcher;

    @BeforeEach
    void prepare() throws IOException {
        puppets = new Puppets(folder);
        settings =
                "--config-file=" + Files.writeString(folder.resolve("nova.conf"), "[DEFAULT]\nhost = " + host + "\n");
    }

    @AfterEach
    void stop() {
        watcher.close();
        puppets.close();
    }

    private void start() throws IOException {
        watcher = HostWatcher.start(
                new WatchOptions(host, true, watches, restarts, endGuests, folder.resolve("spy")),
                heard,
                Machine.real());
    }

    private Outcome restart(String layer) throws InterruptedException {
        return watcher.restart(layer, heard.of(layer).get(0).process());
    }

    private Watched only() {
        assertThat(watcher.layers()).hasSize(1);
        return watcher.layers().get(0);
    }

    @Test
    void tellsACrashASuccessorAndAStop() throws Exception {
        Puppet first = puppets.start(CONDUCTOR, settings);
        start();
        first.signal("KILL");
        Watched crash = heard.story(CONDUCTOR, RUNNING, CRASHED);
        assertThat(crash.detail()).isEqualTo("process " + first.pid() + " was killed by SIGKILL");
        assertThat(only()).isEqualTo(crash);

        Puppet second = puppets.start(CONDUCTOR, settings);
        assertThat(heard.story(CONDUCTOR, RUNNING, CRASHED, RUNNING).process()).isNotEqualTo(crash.process());
        second.signal("TERM");
        heard.story(CONDUCTOR, RUNNING, CRASHED, RUNNING, STOPPED);
    }

    @Test
    void tellsAFreezeAndAThaw() throws Exception {
        Puppet conductor = puppets.start(CONDUCTOR, settings);
        start();
        conductor.signal("STOP");
        heard.story(CONDUCTOR, RUNNING, FROZEN);
        conductor.signal("CONT");
        heard.story(CONDUCTOR, RUNNING, FROZEN, RUNNING);
    }

    @Test
    void orphanedWorkersAreNoSuccessor() throws Exception {
        Puppet conductor = puppets.start(CONDUCTOR, settings);
        puppets.fork(conductor);
        puppets.fork(conductor);
        start();
        conductor.signal("KILL");
        assertThat(heard.story(CONDUCTOR, RUNNING, CRASHED).detail()).endsWith("2 workers outlived it");
        watcher.scan(true);
        assertThat(only().condition()).isEqualTo(CRASHED);

        Puppet successor = puppets.start(CONDUCTOR, settings);
        watcher.scan(true);
        assertThat(only().detail()).isEqualTo("process " + successor.pid() + " runs");
    }

    @Test
    void aComputeHasNotExitedWhileASecondCopyLives() throws Exception {
        Puppet first = puppets.start(COMPUTE, settings);
        Puppet second = puppets.start(COMPUTE, settings);
        restarts.put(COMPUTE, new Restart(List.of("true")));
        start();
        String process = only().process();
        assertThat(restart(COMPUTE).detail()).endsWith("more than one process runs for it");

        first.signal("KILL");
        Heard.until(() -> only().detail().contains(" " + second.pid() + " "));
        assertThat(only().process()).isEqualTo(process);
        assertThat(heard.of(COMPUTE)).allMatch(told -> told.condition().lives());

        second.signal("KILL");
        Heard.until(() -> only().condition() == CRASHED);
    }

    @Test
    void aComputeThatDaemonisesHasNotExited() throws Exception {
        Puppet parent = puppets.start(COMPUTE, settings);
        start();
        String process = only().process();
        parent.tell("(idle & echo $!); exit 0");
        int daemon = puppets.own(parent.answer());

        Heard.until(() -> only().detail().contains(" " + daemon + " "));
        assertThat(heard.of(COMPUTE))
                .allMatch(told -> told.condition().lives() && told.process().equals(process));
    }

    @Test
    void aForkDoesNotHideTheCrashOfACompute() throws Exception {
        Puppet compute = puppets.start(COMPUTE, settings);
        start();
        puppets.fork(compute);
        compute.signal("KILL");
        Heard.until(() -> only().condition() == CRASHED);
        watcher.scan(true);

        assertThat(only().condition()).isEqualTo(CRASHED);
    }

    @Test
    void tellsOfGuestsButNotOfTheirPauses() throws Exception {
        String server = UUID.randomUUID().toString();
        start();
        puppets.start("lab-guest another-" + host + " " + UUID.randomUUID());
        Puppet guest = puppets.start("lab-guest " + host + " " + server);
        Heard.until(() -> watcher.guests().contains(server));
        guest.signal("STOP");
        watcher.tick();
        guest.signal("KILL");
        Heard.until(() -> heard.all().size() >= 2);

        assertThat(heard.all())
                .containsExactly(
                        new Happening.GuestStarted(server),
                        new Happening.GuestExited(
                                server, CRASHED, "process " + guest.pid() + " was killed by SIGKILL"));
        assertThat(watcher.guests()).isEmpty();
    }

    @Test
    void endsOneGuestAndKillsItOnlyIfItMust() throws Exception {
        List<String> servers =
                Stream.generate(() -> UUID.randomUUID().toString()).limit(3).toList();
        Puppet polite = puppets.start("lab-guest " + host + " " + servers.get(0));
        Puppet stubborn = puppets.start("lab-guest " + host + " " + servers.get(1));
        Puppet foreign = puppets.start("lab-guest another-" + host + " " + servers.get(2));
        stubborn.tell("trap '' TERM; echo 0");
        stubborn.answer();
        endGuests = true;
        start();

        assertThat(watcher.endGuest(servers.get(0))).isEqualTo(new Outcome(DONE, "ended by SIGTERM"));
        assertThat(List.of(Puppets.lives(polite.pid()), Puppets.lives(stubborn.pid())))
                .containsExactly(false, true);
        assertThat(watcher.endGuest(servers.get(1), Duration.ofSeconds(1)).detail())
                .isNotEqualTo("ended by SIGTERM");
        Heard.until(() -> !Puppets.lives(stubborn.pid()));
        assertThat(watcher.endGuest(servers.get(2)).result()).isEqualTo(REFUSED);
        assertThat(Puppets.lives(foreign.pid())).isTrue();
    }

    @Test
    void endsNoGuestByDefault() throws Exception {
        String server = UUID.randomUUID().toString();
        Puppet guest = puppets.start("lab-guest " + host + " " + server);
        start();

        assertThat(watcher.guests()).contains(server);
        assertThat(watcher.endGuest(server).result()).isEqualTo(REFUSED);
        assertThat(Puppets.lives(guest.pid())).isTrue();
    }

    @Test
    void sparesAProcessThatIsNoLongerTheGuest() throws Exception {
        String server = UUID.randomUUID().toString();
        Puppet guest = puppets.start("lab-guest " + host + " " + server);
        endGuests = true;
        start();
        guest.tell("exec sleep 300");
        Heard.until(() ->
                Files.readString(Path.of("/proc/" + guest.pid() + "/cmdline")).startsWith("sleep"));

        assertThat(watcher.endGuest(server).result()).isEqualTo(REFUSED);
        assertThat(Puppets.lives(guest.pid())).isTrue();
    }

    @Test
    void aWatchPrefersTheServiceAndNeverFallsBackOnWhatMentionsIt() throws Exception {
        String text = "daemon-" + UUID.randomUUID();
        watches.add(new Watch("mine", text, null, null));
        puppets.start("less", text);
        puppets.start("sudo", text);
        puppets.start("tiercel spy", "--watch", "mine=" + text);
        Puppet daemon = puppets.start("/usr/sbin/" + text);
        start();
        assertThat(only().detail()).isEqualTo("process " + daemon.pid() + " runs");

        daemon.tell("exit 1");
        heard.story("mine", RUNNING, CRASHED);
        watcher.scan(true);
        assertThat(only().condition()).isEqualTo(CRASHED);
    }

    @Test
    void aWatchNeverTakesTheSpyOrItsAncestors() throws Exception {
        ProcessHandle self = ProcessHandle.current();
        for (ProcessHandle process : List.of(self, self.parent().orElseThrow())) {
            Path file = Files.writeString(folder.resolve(process.pid() + ".pid"), process.pid() + "\n");
            watches.add(new Watch("layer-" + process.pid(), null, null, file));
        }
        start();

        assertThat(watcher.layers()).extracting(Watched::condition).containsExactly(ABSENT, ABSENT);
    }

    @Test
    void aStalePidFileAdoptsNoStranger() throws Exception {
        Puppet process = puppets.start("anything");
        Path file = Files.writeString(folder.resolve("pid"), "\uFEFF" + process.pid() + "\r\n");
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(600)));
        watches.add(new Watch("mine", null, null, file));
        start();
        heard.story("mine", ABSENT);

        Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
        heard.story("mine", ABSENT, RUNNING);
    }

    @Test
    void restartsAWedgedServiceWithItsWorkersAndSparesItsGuests() throws Exception {
        Puppet old = puppets.start(CONDUCTOR, settings);
        int worker = puppets.fork(old);
        old.tell("(exec -a 'lab-guest %s %s' sleep 300) & echo $!".formatted(host, UUID.randomUUID()));
        int guest = puppets.own(old.answer());
        // It stays in the foreground, as the service itself.
        restarts.put(
                CONDUCTOR,
                new Restart(List.of("bash", "-c", "exec -a '%s %s' sleep 300".formatted(CONDUCTOR, settings))));
        start();
        Heard.until(() -> watcher.guests().size() == 1);

        Outcome outcome = restart(CONDUCTOR);
        int successor = puppets.own(Integer.parseInt(only().process().split("/", -1)[1]));

        assertThat(outcome.result()).isEqualTo(DONE);
        heard.story(CONDUCTOR, RUNNING, STOPPED, RUNNING);
        assertThat(heard.of(CONDUCTOR).get(1).detail()).startsWith("Tiercel restarted it");
        assertThat(List.of(
                        Puppets.lives(old.pid()),
                        Puppets.lives(worker),
                        Puppets.lives(guest),
                        Puppets.lives(successor)))
                .containsExactly(false, false, true, true);
        assertThat(restart(CONDUCTOR).detail()).endsWith("it has had another process since");
    }

    @Test
    void neverKillsALayersProcessThatHasBecomeAGuest() throws Exception {
        String text = "launcher-" + UUID.randomUUID();
        watches.add(new Watch("mine", text, null, null));
        restarts.put("mine", new Restart(List.of("true")));
        Puppet launcher = puppets.start(text);
        start();
        launcher.tell("exec -a 'lab-guest %s %s' sleep 300".formatted(host, UUID.randomUUID()));
        Heard.until(() -> watcher.guests().size() == 1);

        assertThat(restart("mine")).isEqualTo(new Outcome(REFUSED, "mine was not restarted: its process is a guest"));
        assertThat(Puppets.lives(launcher.pid())).isTrue();
    }

    @Test
    void sparesAWorkerThatBecomesAGuestJustBeforeTheKill() throws Exception {
        Puppet daemon = puppets.start(CONDUCTOR, settings);
        Path go = folder.resolve("go");
        daemon.tell("mkfifo '%s'; (read < '%<s'; exec -a 'lab-guest %s %s' sleep 300) & echo $!"
                .formatted(go, host, UUID.randomUUID()));
        int worker = puppets.own(daemon.answer());
        start();
        // A layer that no survey will bring up to date.
        Proc proc = Machine.real().proc();
        var layers = new Layers(proc, "boot", happening -> {}, slot -> true);
        var survey = new Survey(proc, new WatchOptions(host, true, List.of(), Map.of(), folder));
        survey.refresh(false);
        Candidate family = survey.take().candidates().stream()
                .filter(Candidate::discovered)
                .findFirst()
                .orElseThrow();
        Slot slot = layers.add(new Slot(CONDUCTOR));
        synchronized (layers) {
            layers.adopt(slot, family.tenant());
            slot.workers.addAll(family.workers());
        }
        assertThat(slot.workers).extracting(Pid::number).containsExactly(worker);
        Files.writeString(go, "\n");
        Heard.until(() -> watcher.guests().size() == 1);

        try (var exits = new Exits(proc, Machine.real().means())) {
            exits.watch(family.pid(), true);
            exits.start(ending -> {
                synchronized (layers) {
                    layers.exited(ending);
                }
            });
            var allowed = new Restarts(
                    Map.of(CONDUCTOR, new Restart(List.of("true"))),
                    new Commands(Machine.real().path(), folder));
            new Restarter(proc, exits, layers, allowed, () -> {}).restart(CONDUCTOR, slot.shown.process());
        }

        assertThat(List.of(Puppets.lives(daemon.pid()), Puppets.lives(worker))).containsExactly(false, true);
    }

    @Test
    void aKillWhoseStartFailsIsACrash() throws Exception {
        puppets.start(CONDUCTOR, settings);
        restarts.put(CONDUCTOR, new Restart(List.of("sh", "-c", "echo hunter2; exit 4")));
        start();

        Outcome outcome = restart(CONDUCTOR);

        assertThat(outcome.result()).isEqualTo(FAILED);
        assertThat(outcome.detail()).contains("sh exited with status 4").doesNotContain("hunter2");
        heard.story(CONDUCTOR, RUNNING, STOPPED, CRASHED);
    }

    @Test
    void startsNoSecondCopyBesideASupervisors() throws Exception {
        Puppet supervisor = puppets.start("supervisor");
        supervisor.tell(
                "for turn in 1 2; do (exec -a '%s %s' sleep 300) & echo $!; wait; done".formatted(CONDUCTOR, settings));
        puppets.own(supervisor.answer());
        Path ran = folder.resolve("ran");
        restarts.put(CONDUCTOR, new Restart(List.of("touch", ran.toString())));
        start();
        heard.story(CONDUCTOR, RUNNING);

        Outcome outcome = restart(CONDUCTOR);
        puppets.own(supervisor.answer());

        assertThat(outcome.result()).isEqualTo(DONE);
        heard.story(CONDUCTOR, RUNNING, STOPPED, RUNNING);
        assertThat(ran).doesNotExist();
    }

    @Test
    void touchesNothingThatItMayNotOrCannotRestart() throws Exception {
        Puppet unlisted = puppets.start(CONDUCTOR, settings);
        Puppet unstartable = puppets.start("nova-api", settings);
        Puppet stopped = puppets.start("nova-scheduler", settings);
        restarts.put("nova-api", new Restart(List.of(folder.resolve("missing").toString())));
        restarts.put("nova-scheduler", new Restart(List.of("true")));
        start();
        stopped.tell("exit 0");
        heard.story("nova-scheduler", RUNNING, STOPPED);

        assertThat(watcher.layers()).extracting(Watched::restartable).containsExactly(false, false, true);
        for (String layer : List.of(CONDUCTOR, "nova-api", "nova-scheduler")) {
            assertThat(restart(layer).result()).isEqualTo(REFUSED);
        }
        assertThat(watcher.restart("unknown", "").result()).isEqualTo(REFUSED);
        assertThat(Puppets.lives(unlisted.pid()) && Puppets.lives(unstartable.pid()))
                .isTrue();
    }
}
