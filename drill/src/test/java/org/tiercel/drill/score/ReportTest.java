package org.tiercel.drill.score;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.drill.Folder;
import org.tiercel.drill.plan.Fault;
import org.tiercel.drill.plan.Graph;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.trial.Answer;
import org.tiercel.drill.trial.Arm;
import org.tiercel.drill.trial.Result;
import org.tiercel.drill.trial.Violation;
import org.tiercel.drill.wire.Place;
import org.tiercel.drill.wire.Service;

/** A compute's stop, with the fault at second 0 and the last look at second 60. */
class ReportTest {
    private static final String SERVER = "7c751fa0-911c-4513-96e5-9207cf1deba4";
    private static final String OTHER = "00000000-911c-4513-96e5-9207cf1deba4";
    private static final Place PLACE = new Place("nova-api", "rabbitmq", Place.Kind.CAST, "<script>", 1);

    private Fault fault = Fault.RECEIVER_CRASH;
    private final Run stock = new Run();
    private final Run own = new Run();

    private static Instant at(int second) {
        return Instant.EPOCH.plusSeconds(second);
    }

    private final class Run {
        final List<Violation> violations = new ArrayList<>();
        final List<Result.Claim> claims = new ArrayList<>();
        final List<Result.Deed> deeds = new ArrayList<>();
        String missed;
        String state = "SHUTOFF";

        void ends(Violation.Rule rule) {
            violations.add(new Violation(rule, Violation.Category.UNSORTED, "<b>"));
        }

        void finds(String kind, String subject, int second) {
            claims.add(new Result.Claim("f", kind, "", subject, "<i>", at(second)));
        }

        void repairs(String subject, int second) {
            deeds.add(new Result.Deed("r", "finish-stop", subject, "verified", "", at(second)));
        }

        Result result() {
            return new Result(
                    new Plan(Request.STOP, fault, 5, PLACE, "nova-compute"),
                    "req-1",
                    missed,
                    at(0),
                    at(0),
                    violations.isEmpty() ? at(12) : null,
                    at(60),
                    List.of(new Service("c", "nova-compute", "compute-1")),
                    new Answer(202, 10, ""),
                    List.of("ACTIVE/powering-off", state),
                    state.equals("SHUTOFF") && violations.isEmpty(),
                    violations,
                    List.of(new Result.Spell(Violation.Rule.UNSTABLE, at(0), at(violations.isEmpty() ? 11 : 60))),
                    Set.of(SERVER),
                    new Result.Aftermath(Set.of(), claims, deeds));
        }
    }

    private Report report() {
        return Report.of(List.of(stock.result()), List.of(own.result()));
    }

    private Report.Row row() {
        return report().rows().get(0);
    }

    @Test
    void aFaultThatIsFoundAndMendedScoresFully() {
        stock.ends(Violation.Rule.UNSTABLE);
        own.finds("failed-layer", "nova-compute:compute-1", 1);
        own.finds("stuck-request", SERVER, 2);
        own.finds("blind-spot", "bus", 2);
        own.repairs(SERVER, 10);

        Score score = report().score();

        assertThat(List.of(
                        score.f1(), score.mendedShare(), score.medianSecondsToDetect(), score.medianSecondsToRecover()))
                .containsExactly(1.0, 1.0, 2.0, 12.0);
        assertThat(List.of(score.falseFindings(), score.wrongRepairs())).containsOnly(0L);
    }

    @Test
    void aFindingOfTheServiceAloneOrALateOneIsAMiss() {
        stock.ends(Violation.Rule.LEAK);
        own.ends(Violation.Rule.LEAK);
        own.finds("failed-layer", "nova-compute:compute-1", 1);
        own.repairs("nova-compute:compute-1", 2);
        own.finds("orphan", SERVER, 61);

        assertThat(row().detection()).isEqualTo(Verdict.Detection.MISSED);
        assertThat(row().falseFindings()).isEmpty();
        assertThat(report().score().f1()).isZero();
        assertThat(report().score().mendedShare()).isZero();
    }

    @Test
    void harmThatDoesNotRepeatIsNotToTiercelsCredit() {
        stock.ends(Violation.Rule.UNSTABLE);

        assertThat(row().detection()).isEqualTo(Verdict.Detection.UNREPEATED);
        assertThat(report().score().mended()).isZero();
        assertThat(report().score().f1()).isNull();
    }

    @Test
    void disablingAComputeMendsNothing() {
        stock.ends(Violation.Rule.UNSTABLE);
        own.finds("failed-layer", "nova-compute:compute-1", 1);
        own.deeds.add(new Result.Deed("r", "disable-compute", "nova-compute:compute-1", "verified", "", at(2)));

        assertThat(row().detection()).isEqualTo(Verdict.Detection.UNREPEATED);
    }

    @ParameterizedTest
    @CsvSource({"BROKEN_SERVICE,verified,DETECTED", "BROKEN_SERVICE,failed,UNREPEATED", "UNSTABLE,verified,UNREPEATED"})
    void aRestartMendsOnlyAServiceThatStaysBroken(Violation.Rule rule, String state, Verdict.Detection detection) {
        stock.ends(rule);
        own.finds("failed-layer", "nova-compute:compute-1", 1);
        own.deeds.add(new Result.Deed("r", "restart-service", "nova-compute:compute-1", state, "", at(2)));

        assertThat(row().detection()).isEqualTo(detection);
    }

    @Test
    void aRepairThatLeaksWhereTheStockCloudFailsCleanlyIsWrong() {
        stock.state = "ERROR";
        own.state = "ERROR";
        own.ends(Violation.Rule.LEAK);
        own.repairs(SERVER, 5);
        assertThat(row().wrongRepairs()).singleElement().asString().contains("ends sound");

        stock.ends(Violation.Rule.UNSTABLE);
        assertThat(row().wrongRepairs()).isEmpty();
    }

    @Test
    void damageExcusesNoFindingThatCameBeforeIt() {
        fault = Fault.RECEIVER_FREEZE;
        own.ends(Violation.Rule.LEAK);
        own.finds("slow-request", SERVER, 4);
        own.finds("lost-cast", SERVER, 5);

        assertThat(row().falseFindings()).hasSize(1);
        assertThat(row().detection()).isEqualTo(Verdict.Detection.MISSED);
    }

    @Test
    void aStockCloudThatHadNoFaultConvictsNoRepair() {
        stock.missed = "no such message";
        own.state = "ERROR";
        own.repairs(SERVER, 5);

        assertThat(row().wrongRepairs()).isEmpty();
    }

    @Test
    void aFaultThatDidNotLandIsNoPass() {
        stock.ends(Violation.Rule.UNSTABLE);
        own.missed = "no such message";

        assertThat(row().detection()).isEqualTo(Verdict.Detection.NOT_LANDED);
        assertThat(report().score().mended()).isZero();
        assertThat(report().score().tiercel().fulfilled()).isZero();
        assertThat(Scorecard.outcome(own.result())).startsWith("did not land");
    }

    @ParameterizedTest
    @CsvSource({
        "RECEIVER_CRASH,failed-layer,nova-compute:compute-10,1,the fault was not there",
        "RECEIVER_CRASH,orphan," + OTHER + ",1,no fault befell",
        "RECEIVER_CRASH,orphan," + SERVER + ",5,nothing of the kind",
        "RECEIVER_CRASH,stuck-request," + SERVER + ",30,had ended",
        "RECEIVER_FREEZE,lost-cast," + SERVER + ",5,nothing was lost"
    })
    void aFalseFindingCountsAgainstF1(Fault injected, String kind, String subject, int second, String why) {
        fault = injected;
        own.finds(kind, subject, second);

        assertThat(row().falseFindings()).singleElement().asString().contains(why);
        assertThat(report().score().f1()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "nova-compute:compute-2,5,SHUTOFF,had no fault",
        OTHER + ",5,SHUTOFF,was sound",
        SERVER + ",30,SHUTOFF,nothing was wrong then",
        SERVER + ",5,ERROR,the request succeeds",
        "nova-compute:compute-1,5,ERROR,the request succeeds",
        SERVER + ",5,gone,the server is gone"
    })
    void aWrongRepairIsCaught(String subject, int second, String state, String why) {
        own.state = state;
        own.repairs(subject, second);

        assertThat(row().wrongRepairs()).singleElement().asString().contains(why);
        assertThat(report().score().wrongRepairs()).isOne();
    }

    @Test
    void aRepairThatLeavesAFalseStateIsWrong() {
        stock.ends(Violation.Rule.UNSTABLE);
        own.ends(Violation.Rule.UNTRUE);
        own.repairs(SERVER, 5);

        assertThat(row().wrongRepairs()).singleElement().asString().contains("untrue");
    }

    @Test
    void thePageMarksWhereTheCloudBrokeAndKeepsItsWordsText() {
        stock.ends(Violation.Rule.UNSTABLE);
        own.finds("stuck-request", SERVER, 2);
        var graph = new Graph(Request.STOP, List.of(new Graph.Edge(PLACE, "nova-compute", 0)));

        assertThat(Page.of(report(), List.of(graph)))
                .contains("✕ 1/1", "✓ 1", "req-1", "&lt;script&gt;", "&lt;b&gt;", "&lt;i&gt;")
                .doesNotContain("<script>", "<b>", "<i>");
    }

    @Test
    void resultsComeBackFromTheirFiles(@TempDir Path path) throws Exception {
        own.ends(Violation.Rule.LEAK);
        own.finds("orphan", SERVER, 20);
        own.repairs(SERVER, 30);
        new Folder(path).save(Arm.TIERCEL, own.result());

        assertThat(new Folder(path).resultsOf(Arm.TIERCEL)).containsExactly(own.result());
    }
}
