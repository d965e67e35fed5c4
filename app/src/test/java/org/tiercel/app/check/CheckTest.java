package org.tiercel.app.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tiercel.app.Exit;
import org.tiercel.core.BadInput;
import org.tiercel.core.Budget;
import org.tiercel.core.Finding;
import org.tiercel.core.Meters;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.fakes.FakeDossiers;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.OpenStack;
import org.tiercel.simulator.SimulatedCloud;
import org.tiercel.simulator.nova.Tuning;
import picocli.CommandLine;

class CheckTest {
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");

    private static Dossier halfAttached() {
        var volume = new Volume("v", "", "p", "attaching", "h@b#p", 1, NOW.minus(Duration.ofHours(10)));
        return FakeDossiers.ofVolume(
                NOW,
                new Subject(Subject.Type.VOLUME, "v", ""),
                volume,
                List.of(),
                new VolumeService("cinder-volume", "h@b", true, false),
                List.of(),
                null);
    }

    @Test
    void listsAVolumeThatWasLeftHalfAttachedOnce() {
        assertThat(Checkup.judge(halfAttached(), List.of()))
                .map(Finding::reason)
                .containsExactly(Finding.Reason.ATTACHMENT_DISPUTED);
    }

    private record Ran(int status, String out) {}

    private static Ran check(Map<String, String> environment, String... arguments) {
        var command = new CheckCommand();
        command.environment = environment;
        command.grace = Duration.ZERO;
        var out = new StringWriter();
        int status = new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(new StringWriter()))
                .execute(arguments);
        return new Ran(status, out.toString());
    }

    @Test
    void listsAStopOnADeadComputeAndChangesNothing() {
        try (var cloud =
                SimulatedCloud.start(1, 2, Tuning.NOVA.withLiveness(Duration.ofMillis(100), Duration.ofSeconds(2)))) {
            String id = cloud.boot("web\u001b[2J", "compute-1");
            await().until(() -> cloud.describe(id).equals("ACTIVE"));
            assertThat(check(cloud.environment()))
                    .isEqualTo(new Ran(
                            Exit.SUCCESS, "No problem among 1 server, 0 ports and 0 volumes. Nothing was changed.\n"));

            cloud.kill("compute-1");
            cloud.stop(id);
            await().until(() -> !cloud.isUp("compute-1"));
            var before = cloud.mutations();

            Ran ran = check(cloud.environment());

            assertThat(ran.status()).isEqualTo(Exit.PROBLEMS);
            assertThat(ran.out())
                    .contains("== Stuck (1)")
                    .containsOnlyOnce("openstack server stop " + id)
                    .doesNotContain("\u001b");
            assertThat(check(cloud.environment(), "--json").out()).contains("stuck-request");
            assertThat(cloud.mutations()).isEqualTo(before);
        }
    }

    @Test
    void doesNotCallACloudWellThatItMayNotRead() {
        try (var cloud = SimulatedCloud.start(1, 1)) {
            Ran ran = check(cloud.environmentAsDemo(), "--json");

            assertThat(ran.status()).isEqualTo(Exit.UNREACHABLE);
            assertThat(ran.out()).contains("blind-spot", "admin role");
            assertThat(check(cloud.environmentAsDemo()).out()).contains("Not seen", "there may be more");
        }
    }

    private static List<String> boot(SimulatedCloud cloud, int count) {
        var ids = IntStream.range(0, count)
                .mapToObj(i -> cloud.boot("s-" + i, null))
                .toList();
        await().atMost(Duration.ofMinutes(3))
                .until(() -> ids.stream().allMatch(id -> cloud.describe(id).equals("ACTIVE")));
        return ids;
    }

    @Test
    void takesNoServerForGoneWhenTheListingFailsHalfway() {
        try (var cloud = SimulatedCloud.start(1, 1, Tuning.NOVA.withMaxLimit(2))) {
            boot(cloud, 3);
            cloud.misanswer("marker=", 400, "{\"badRequest\": {\"message\": \"marker not found\"}}");

            Ran ran = check(cloud.environment());

            assertThat(ran.status()).isEqualTo(Exit.UNREACHABLE);
            assertThat(ran.out()).contains("servers: ", "marker not found", "there may be more");
        }
    }

    @Test
    void takesNoServerForGoneWhenItsCellIsDown() {
        try (var cloud = SimulatedCloud.start(1, 1)) {
            String id = boot(cloud, 1).get(0);
            String row = "{\"id\": \"%s\", \"status\": \"UNKNOWN\"}".formatted(id);
            cloud.misanswer("/servers/detail", 200, "{\"servers\": [" + row + "]}");
            cloud.misanswer("/servers/" + id, 200, "{\"server\": " + row + "}");

            Ran ran = check(cloud.environment());

            assertThat(ran.status()).isEqualTo(Exit.UNREACHABLE);
            assertThat(ran.out()).contains("the servers of a cell", "there may be more");
        }
    }

    @Test
    void listsALeakedAllocationAndNotThatOfALivingServer() {
        try (var cloud = SimulatedCloud.start(1, 1)) {
            String living = boot(cloud, 1).get(0);
            String gone = cloud.leakAllocation("compute-1");

            Ran ran = check(cloud.environment());

            assertThat(ran.status()).isEqualTo(Exit.PROBLEMS);
            assertThat(ran.out())
                    .contains("== Leaked (1)", "allocation delete " + gone)
                    .doesNotContain(living);
            assertThat(cloud.mutations()).isEmpty();
        }
    }

    @Test
    void namesACallThatPolicyForbids() {
        try (var cloud = SimulatedCloud.start(1, 1)) {
            cloud.misanswer("/os-migrations", 403, "{\"forbidden\": {\"message\": \"Policy does not allow it\"}}");

            Ran ran = check(cloud.environment());

            assertThat(ran.status()).isEqualTo(Exit.UNREACHABLE);
            assertThat(ran.out()).contains("migrations: ", "Policy does not allow it");
        }
    }

    @Test
    void aThousandMoreServersCostOneMoreCall() {
        try (var cloud = SimulatedCloud.start(1, 20)) {
            var calls = new ArrayList<Integer>();
            for (int total : List.of(1000, 2000)) {
                boot(cloud, 1000);
                int before = cloud.calls();
                assertThat(check(cloud.environment()).out()).contains("No problem among " + total + " servers");
                calls.add(cloud.calls() - before);
            }
            assertThat(calls.get(0)).isLessThan(20 + 15);
            assertThat(calls.get(1)).isEqualTo(calls.get(0) + 1);
        }
    }

    /** Answers from the cloud, and runs {@code before} ahead of each dossier, with its number. */
    private record Watched(Examiner real, AtomicInteger dossiers, Consumer<Integer> before) implements Examiner {
        @Override
        public Inventory survey(Consumer<String> progress) throws InterruptedException {
            return real.survey(progress);
        }

        @Override
        public Dossier examine(Subject subject) throws CloudException {
            before.accept(dossiers.incrementAndGet());
            return real.examine(subject);
        }

        @Override
        public Optional<String> send(Fix fix) {
            throw new AssertionError(fix);
        }
    }

    @Test
    void readsOnlySuspectsAndDropsWhatEndsBetweenTheLooks() throws BadInput, InterruptedException {
        var hasty = Tuning.NOVA.withLiveness(Duration.ofMillis(100), Duration.ofSeconds(2));
        try (var cloud = SimulatedCloud.start(1, 2, hasty)) {
            String id = cloud.boot("web", "compute-1");
            String other = cloud.boot("db", "compute-2");
            await().until(() ->
                    cloud.describe(id).equals("ACTIVE") && cloud.describe(other).equals("ACTIVE"));
            cloud.kill("compute-1");
            cloud.stop(id);
            await().until(() -> !cloud.isUp("compute-1"));
            var client = new OpenStack(
                    CloudConfig.load(null, cloud.environment()),
                    Duration.ofSeconds(30),
                    new Budget(100, Duration.ofSeconds(1)),
                    Meters.NONE);
            var watched = new Watched(client.examiner(), new AtomicInteger(), number -> {
                if (number == 2) {
                    cloud.startService("compute-1");
                    await().until(() -> !cloud.describe(id).contains("/"));
                }
            });

            Checkup.Result result = new Checkup(watched, client, stage -> {}, Duration.ZERO).run();

            assertThat(watched.dossiers()).hasValue(2);
            assertThat(result.findings()).isEmpty();
            assertThat(result.gaps()).isEmpty();
        }
    }
}
