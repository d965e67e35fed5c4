package org.tiercel.spot.simulation;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.StringReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.history.Series;
import org.tiercel.spot.simulation.Scenario.Billing;
import org.xml.sax.InputSource;

/** A job of three hours that bids 0.077. The expected figures are worked out beside them. */
class RunTest {
    /** Outbid from minute 90 to minute 150, at a cap of 55.6%. */
    private static final Map<Integer, String> SPIKE = Map.of(0, "0.076", 90, "0.081", 150, "0.076");

    @Test
    void terminationLosesAllAndBeginsAgain() {
        Result result = results(SPIKE, Billing.SECOND).get(0);

        assertThat(result.seconds()).isEqualTo((150 + 10 + 180) * 60);
        assertThat(result.terminations()).isEqualTo(1);
        assertThat(result.lostWorkSeconds()).isEqualTo(90 * 60);
        assertThat(result.cost()).isEqualTo("0.3546666667"); // 280 minutes at 0.076
        assertThat(result.revenue()).isEqualTo("0.4356666667"); // and an hour sold at 0.081
    }

    @Test
    void aCheckpointSavesWhatCameBeforeIt() {
        Result result = results(SPIKE, Billing.SECOND).get(1);

        // 60 of work, 5 to save, 25 lost; then a restart, 60, 5 and 60, with no checkpoint at the end.
        assertThat(result.seconds()).isEqualTo((150 + 10 + 125) * 60);
        assertThat(result.lostWorkSeconds()).isEqualTo(25 * 60);
    }

    @Test
    void oneThatIsCutShortSavesNothing() {
        Result result = results(Map.of(0, "0.076", 63, "0.081", 70, "0.076"), Billing.SECOND)
                .get(1);

        assertThat(result.lostWorkSeconds()).isEqualTo(60 * 60);
    }

    @Test
    void aCappedJobSlowsByThePapersModelAndLosesNothing() {
        Result result = results(SPIKE, Billing.SECOND).get(2);

        // 0.556^1.0958 is 0.52560, so the hour does 1892.2 s of work, and the job is 1708 s late.
        assertThat(result.seconds()).isEqualTo(3 * 3600 + 1708);
        assertThat(result.lostWorkSeconds()).isZero();
        assertThat(result.cost()).isEqualTo("0.2650577778"); // 8908 s at 0.076, and an hour at the bid
        assertThat(result.revenue().subtract(result.cost())).isEqualByComparingTo("0.035964"); // 44.4% of 0.081
        assertThat(Scenario.Throughput.PAPER.at(100)).isCloseTo(37.542, within(0.001));
    }

    @Test
    void byTheHourOneThatIsCutShortIsFreeAndTheLastCountsWhole() {
        assertThat(results(SPIKE, Billing.HOUR).get(0).cost()).isEqualByComparingTo("0.380"); // 1 + 4 hours
        assertThat(results(SPIKE, Billing.HOUR).get(2).cost()).isEqualByComparingTo("0.305"); // the third at the bid
    }

    @Test
    void aPriceThatOnlyMeetsTheBidEndsNothing() {
        assertThat(results(Map.of(0, "0.077"), Billing.SECOND))
                .map(Result::seconds)
                .containsExactly(10_800L, 11_400L, 10_800L);
    }

    @Test
    void onlyACappedJobOutlastsAPriceThatStaysUp() {
        assertThat(results(Map.of(0, "0.076", 30, "0.084"), Billing.SECOND))
                .map(result -> result.finishedAt() != null)
                .containsExactly(false, false, true);
    }

    @Test
    void thePlotShowsTheLossAndIsValidSvg() throws Exception {
        Scenario scenario = scenario(SPIKE, Billing.SECOND);
        var runs = Run.all(scenario);
        var plot = new Plot(scenario, runs);

        assertThat(runs.get(0).progressAt(90 * 60)).isEqualTo(0.5);
        assertThat(runs.get(0).progressAt(91 * 60)).isZero();
        assertThat(plot.lines().get(1)).matches("terminate +▁+▂+▃+ +▁.*█  work done");
        var svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(plot.svg())));
        assertThat(svg.getElementsByTagName("polyline").getLength()).isEqualTo(5);
    }

    private static List<Result> results(Map<Integer, String> prices, Billing billing) {
        return Run.all(scenario(prices, billing)).stream().map(Run::result).toList();
    }

    private static Scenario scenario(Map<Integer, String> pricesByMinute, Billing billing) {
        var prices = new TreeMap<Instant, BigDecimal>();
        pricesByMinute.forEach(
                (minute, price) -> prices.put(Instant.ofEpochSecond(minute * 60L), new BigDecimal(price)));
        return new Scenario(
                new Series(prices),
                Instant.EPOCH,
                ofHours(3),
                new BigDecimal("0.077"),
                new Tariff(new BigDecimal("0.076"), new BigDecimal("0.084"), 10),
                Scenario.Throughput.PAPER,
                ofHours(1),
                ofMinutes(5),
                ofMinutes(10),
                billing);
    }
}
