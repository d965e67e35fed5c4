package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.spy.Report;
import org.tiercel.fakes.FakeDossiers;

class SurveyorTest {
    private final List<Gap> gaps = new ArrayList<>();
    private final List<Subject> examined = new ArrayList<>();
    private final List<Server> servers = new ArrayList<>();
    private int providers;
    private int surveys;

    private final Examiner examiner = new Examiner() {
        @Override
        public Inventory survey(Consumer<String> progress) {
            surveys++;
            return new Inventory(
                    Instant.now(),
                    servers,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    Collections.nCopies(providers, new Provider("rp", "rp", "rp", 1, null)),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.copyOf(gaps),
                    Map.of());
        }

        @Override
        public Dossier examine(Subject subject) throws CloudException {
            examined.add(subject);
            if (subject.id().equals("hidden")) {
                throw new CloudException(CloudException.Outcome.REFUSED, "forbidden");
            }
            if (subject.id().equals("vanishing") && examined.size() == 1) {
                throw new CloudException(CloudException.Outcome.REFUSED, "not found");
            }
            return FakeDossiers.empty(Instant.now(), subject);
        }

        @Override
        public Optional<String> send(Fix fix) {
            throw new AssertionError("a survey changes nothing");
        }
    };

    private static Subject server(String id) {
        return new Subject(Subject.Type.SERVER, id, id);
    }

    @Test
    void triesAgainSoonerAfterAGap() throws Exception {
        var surveyor = new Surveyor(examiner, Duration.ofMinutes(10), 20, new GuestLists(), examined::add);
        gaps.add(new Gap("ports", "Neutron is down"));
        surveyor.surveyIfDue(Instant.now());
        assertThat(surveyor.problem()).isEqualTo("ports: Neutron is down");

        gaps.clear();
        surveyor.surveyIfDue(Instant.now().plusSeconds(60));
        assertThat(surveyor.problem()).isNull();
        surveyor.surveyIfDue(Instant.now().plusSeconds(60));
        assertThat(surveys).isEqualTo(2);
    }

    @Test
    void aLargeCloudRestsBetweenSurveysEvenAfterAGap() throws Exception {
        var surveyor = new Surveyor(examiner, Duration.ofMinutes(10), 20, new GuestLists(), examined::add);
        providers = 10_000;
        gaps.add(new Gap(Gap.CELL, "it is down"));
        surveyor.surveyIfDue(Instant.now());
        surveyor.surveyIfDue(Instant.now().plus(Duration.ofMinutes(20)));
        assertThat(surveys).isEqualTo(1);

        surveyor.surveyIfDue(Instant.now().plus(Duration.ofMinutes(26)));
        assertThat(surveys).isEqualTo(2);
    }

    private static WeakReference<List<String>> list(GuestLists guests, String serverId) throws Exception {
        List<String> ids = new ArrayList<>(List.of(serverId));
        var beat = new Report.Beat("c1", "run", 1, 1000, 1, List.of(), "log", 0, List.of(), 1, ids);
        guests.overhearing(batch -> {}).publish(List.of(new Event.Spied(Instant.now(), beat, false)));
        return new WeakReference<>(ids);
    }

    @Test
    void aSurveyKeepsNoListOfGuestsAlive() throws Exception {
        var guests = new GuestLists();
        var surveyor = new Surveyor(examiner, Duration.ofMinutes(10), 20, guests, examined::add);
        var first = list(guests, "web");
        surveyor.surveyIfDue(Instant.now());
        list(guests, "db");

        await().pollInterval(Duration.ofMillis(20)).until(() -> {
            System.gc();
            return first.get() == null;
        });
        assertThat(surveyor.problem()).isNull();
        assertThat(guests.current()).containsEntry("c1", List.of("db"));
    }

    @Test
    void ofMoreSuspectsThanCanWaitTheLastGetTheirTurnToo() throws Exception {
        for (int number = 0; number < 2 * Dossiers.MOST_WAITING; number++) {
            servers.add(FakeCloud.server(
                    (number < Dossiers.MOST_WAITING ? "early-" : "late-") + number, "ERROR", "error", null));
        }
        new Surveyor(examiner, Duration.ofMinutes(10), 20, new GuestLists(), examined::add).surveyIfDue(Instant.now());

        assertThat(examined).hasSameSizeAs(servers);
        assertThat(examined.subList(0, Dossiers.MOST_WAITING))
                .anyMatch(subject -> subject.id().startsWith("late-"));
    }

    @Test
    void aServerThatIsDeletedWhileItIsReadIsNoBlindSpot() throws Exception {
        var events = new ArrayList<Event>();
        var dossiers = new Dossiers(examiner, events::addAll, 10_000);
        dossiers.ask(server("vanishing"));
        dossiers.readWaiting();

        assertThat(events).hasSize(1);
        assertThat(dossiers.problem()).isNull();
    }

    @Test
    void readsWhatIsAskedFirstAndEachSubjectOnce() throws Exception {
        var events = new ArrayList<Event>();
        var dossiers = new Dossiers(examiner, events::addAll, 10_000);
        Stream.of("hidden", "a", "b", "a").map(SurveyorTest::server).forEach(dossiers::suspect);
        dossiers.ask(server("b"));
        dossiers.readWaiting();

        assertThat(examined).extracting(Subject::id).containsExactly("b", "hidden", "hidden", "a");
        assertThat(events).hasSize(2);
        assertThat(dossiers.problem()).isEqualTo("forbidden");
    }
}
