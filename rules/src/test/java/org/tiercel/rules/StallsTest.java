package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;
import org.tiercel.fakes.FakeDossiers;

/** What the APIs alone can say of a request. */
class StallsTest {
    private static final Instant NOW = Story.START;

    private static Optional<Finding> judge(
            String vmState, String task, String action, boolean finished, Duration age, boolean up) {
        var steps = List.of(new ServerAction.Step("compute_" + action + "_instance", "compute-1", finished));
        return judge(vmState, task, new ServerAction(action, "req-1", "project", NOW.minus(age), steps), up);
    }

    private static Optional<Finding> judge(String vmState, String task, ServerAction action, boolean up) {
        var server = new Server(
                "web", "web", "project", "ACTIVE", vmState, task, Server.Power.RUNNING, "compute-1", false, NOW);
        return Stalls.judge(
                FakeDossiers.ofServer(
                        NOW, new Subject(Subject.Type.SERVER, "web", "web"), new Snapshot(server, action)),
                List.of(new ComputeService("compute-1", up, false, false)));
    }

    private static Optional<Finding.Reason> stopping(int minutes, boolean begun, boolean up) {
        List<ServerAction.Step> steps =
                begun ? List.of(new ServerAction.Step("compute_stop_instance", "compute-1", false)) : List.of();
        var action = new ServerAction("stop", "req-1", "project", NOW.minus(Duration.ofMinutes(minutes)), steps);
        return judge("active", "powering-off", action, up).map(Finding::reason);
    }

    @Test
    void tellsStuckAndSlowFromWorkInFlight() {
        assertThat(stopping(1, true, true)).isEmpty();
        assertThat(stopping(1, false, true)).isEmpty();
        assertThat(stopping(4, true, true)).contains(Finding.Reason.OVERDUE);
        assertThat(stopping(4, false, true)).contains(Finding.Reason.OVERDUE);
        assertThat(stopping(1, true, false)).contains(Finding.Reason.OWNER_DOWN);
    }

    @Test
    void theCommandsForADownComputeCarryTheirCondition() {
        assertThat(judge("active", "powering-off", "stop", false, Duration.ZERO, false)
                        .orElseThrow()
                        .commands())
                .containsExactly(
                        "openstack server set --state active web  # only if it is still stuck once that service is back",
                        "openstack server stop web");
    }

    @Test
    void aShelveThatHangsInItsOffloadIsSlow() {
        assertThat(judge("shelved", "shelving_offloading", "shelve", false, Duration.ofDays(1), true))
                .map(Finding::reason)
                .contains(Finding.Reason.OVERDUE);
    }

    @Test
    void novasOwnLaterOffloadIsNotTimedFromTheShelve() {
        assertThat(judge("shelved", "shelving_offloading", "shelve", true, Duration.ofDays(1), true))
                .isEmpty();
    }

    private static Optional<Finding.Reason> volume(String status, int minutes, boolean up) {
        return Stalls.judge(ofVolume(status, minutes, up), List.of()).map(Finding::reason);
    }

    private static Dossier ofVolume(String status, int minutes, boolean up) {
        var volume = new Volume("v", "", "p", status, "h@b#p", 1, NOW.minus(Duration.ofMinutes(minutes)));
        var service = new VolumeService("cinder-volume", "h@b", up, false);
        return FakeDossiers.ofVolume(
                NOW, new Subject(Subject.Type.VOLUME, "v", ""), volume, List.of(), service, List.of(), null);
    }

    @Test
    void judgesOnlyAVolumesPassingStates() {
        assertThat(volume("available", 600, false)).isEmpty();
        assertThat(volume("creating", 30, true)).isEmpty();
        assertThat(volume("creating", 61, true)).contains(Finding.Reason.OVERDUE);
        assertThat(volume("creating", 1, false)).contains(Finding.Reason.OVERDUE);
    }

    @Test
    void offersNoResetOfAVolumeThatASwapOrAQueuedCastMayStillChange() {
        assertThat(List.of(
                        ofVolume("detaching", 600, true),
                        ofVolume("attaching", 600, true),
                        ofVolume("extending", 1, false)))
                .map(dossier -> Stalls.judge(dossier, List.of()).orElseThrow().commands())
                .containsOnly(List.of("openstack volume show v"));
    }

    /** A volume or snapshot that has had its status for a week, and a server that was then asked to attach it. */
    private record Stored(
            Subject.Type type, String status, @Nullable String host, boolean attachEnded, boolean up) {
        private static final Instant THEN = NOW.minus(Duration.ofDays(7));
        private static final List<Attachment> ATTACHMENTS = List.of(new Attachment("at", "v", "web", "reserved", null));

        Subject subject() {
            return new Subject(type, "v", "data");
        }

        Server server() {
            return new Server(
                    "web",
                    "web",
                    "project",
                    "",
                    host == null ? "shelved_offloaded" : "active",
                    null,
                    Server.Power.OTHER,
                    host,
                    false,
                    THEN);
        }

        Volume volume() {
            return new Volume(
                    "v", "data", "project", type == Subject.Type.VOLUME ? status : "available", "c@lvm#p", 1, THEN);
        }

        VolumeSnapshot snapshot() {
            return new VolumeSnapshot(
                    "v", "data", "project", "v", type == Subject.Type.VOLUME ? "available" : status, THEN);
        }

        List<Subject> suspects() {
            return Stalls.suspects(new Inventory(
                    NOW,
                    List.of(server()),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(volume()),
                    ATTACHMENTS,
                    List.of(snapshot()),
                    List.of(),
                    List.of(),
                    List.of(),
                    Map.of()));
        }

        Optional<Finding> finding() {
            var attach = new ServerAction(
                    "attach_volume",
                    "req-1",
                    "project",
                    THEN,
                    List.of(new ServerAction.Step("compute_attach_volume", host, attachEnded)));
            var side = new ServerVolumes("web", new Snapshot(server(), attach), List.of("v"), List.of(attach));
            return Stalls.judge(
                    FakeDossiers.ofVolume(
                            NOW,
                            subject(),
                            volume(),
                            ATTACHMENTS,
                            new VolumeService("cinder-volume", "c@lvm", up, false),
                            List.of(side),
                            snapshot()),
                    List.of());
        }
    }

    static Stream<VolumeTable.Row> rows() {
        return Arrays.stream(Operation.values())
                .flatMap(operation -> VolumeTable.find(row -> row.operation() == operation).stream());
    }

    @ParameterizedTest
    @MethodSource("rows")
    void findsARequestInEveryStatusOfTheTable(VolumeTable.Row row) {
        for (String status : row.statuses()) {
            var stored = new Stored(row.subjectType(), status, "compute-1", false, true);

            assertThat(stored.suspects()).as(status).containsExactly(stored.subject());
            assertThat(stored.finding()).as(status).map(Finding::operation).contains(row.operation());
        }
    }

    @Test
    void findsASnapshotsDeleteAndOffersNoCommandOfAVolumes() {
        var stored = new Stored(Subject.Type.VOLUME_SNAPSHOT, "deleting", "compute-1", true, true);

        assertThat(stored.suspects()).containsExactly(stored.subject());
        assertThat(stored.finding().orElseThrow().commands())
                .isNotEmpty()
                .allMatch(command -> command.startsWith("openstack volume snapshot "));
    }

    @Test
    void aVolumeThatIsReservedForAShelvedServerIsNotSlow() {
        var shelved = new Stored(Subject.Type.VOLUME, "reserved", null, false, true);
        var unshelving = new Stored(Subject.Type.VOLUME, "reserved", "compute-1", true, true);

        assertThat(shelved.suspects()).isEmpty();
        assertThat(shelved.finding()).isEmpty();
        assertThat(unshelving.finding()).isEmpty();
    }

    @Test
    void cindersDownAloneMakesNoVolumeStuck() {
        Finding finding = new Stored(Subject.Type.VOLUME, "creating", null, true, false)
                .finding()
                .orElseThrow();

        assertThat(finding.kind()).isEqualTo(Finding.Kind.SLOW_REQUEST);
        assertThat(finding.severity()).isEqualTo(Finding.Severity.WARNING);
        assertThat(finding.cause()).contains("cinder-volume:c@lvm", "too busy to report");
    }
}
