package org.tiercel.spot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.spot.Bazaar.START;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.spot.BillLine;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.prices.PriceBoard;

class MeterTest {
    private final Bazaar market = new Bazaar();

    @Test
    void chargesEachSecondAtTheLowerOfBidAndPrice() throws Refusal {
        running();
        market.price("0.081");
        market.pass(50);
        market.bid("s", "0.09");
        market.pass(20);
        stop();

        assertThat(charges()).containsExactly("0-100 at 0.076", "100-150 at 0.077", "150-170 at 0.081");
        assertThat(market.bill(START, market.now, false)).singleElement().satisfies(line -> {
            assertThat(line.outbidSeconds()).isEqualTo(50);
            assertThat(line.amount()).isEqualTo("0.0036305556"); // (7.6 + 3.85 + 1.62) / 3600
        });
    }

    @Test
    void anOutageIsChargedWhereTheServerRanThroughIt() throws Refusal {
        running();
        market.kill();
        market.pass(30);
        market.price("0.081");
        market.bid("s", "0.08");
        market.pass(30);
        market.lead().pass(10);
        stop();

        assertThat(seconds()).isEqualTo(170);
        assertThat(charges()).endsWith("130-160 at 0.077", "160-170 at 0.08");
    }

    @Test
    void anOutageIsNotChargedWhereTheServerWasStoppedInIt() throws Refusal {
        running();
        market.kill();
        market.nova.power("s", false);
        market.pass(60);
        market.nova.power("s", true);
        market.lead().pass(10);
        stop();

        assertThat(charges()).containsExactly("0-90 at 0.076", "160-170 at 0.076");
    }

    @Test
    void norIsOneSoLongThatTheFeatureMayHaveBeenOff() throws Refusal {
        running();
        market.kill();
        market.pass(Gaps.LONGEST);
        market.lead().pass(10);
        stop();

        assertThat(seconds()).isEqualTo(100);
    }

    @Test
    void nothingIsChargedPastWhatNovaHasVouchedFor() throws Refusal {
        running();
        market.nova.down = true;
        market.nova.power("s", false);
        market.pass(600);
        market.nova.down = false;
        market.pass(60);

        assertThat(seconds()).isEqualTo(90);
    }

    @Test
    void norDoesANewPriceChargeUpToItsTime() throws Refusal {
        running();
        market.nova.down = true;
        market.nova.power("s", false);
        market.pass(70);
        market.price("0.081");
        market.pass(600);
        market.nova.down = false;
        market.pass(60);

        assertThat(seconds()).isEqualTo(90);
    }

    @Test
    void aNewLeaderChargesAnOutageAtEachPriceThatStoodInIt() throws Refusal {
        running();
        market.kill();
        for (String price : List.of("0.0765", "0.076", "0.0769")) {
            market.pass(200);
            market.price(price);
        }
        market.lead().pass(20);
        stop();

        assertThat(charges()).contains("300-500 at 0.0765", "500-700 at 0.076");
    }

    @Test
    void aBidThatALeaderErasedWithItsLastBreathIsNotChargedUntilTheNext() throws Refusal {
        running();
        market.kill();
        market.nova.metadata("s").remove("tiercel:bid");
        market.servers.remove("s");
        market.lead().pass(3000);
        market.bid("s", "0.077");
        market.pass(20);
        stop();

        assertThat(seconds()).isBetween(100L, 110L);
    }

    @Test
    void aServerOnAHostThatIsDownIsNotCharged() throws Refusal {
        running();
        market.nova.lostHosts.add("c1");
        market.pass(600);

        assertThat(seconds()).isEqualTo(100);
    }

    @Test
    void anOutageOfNovaIsChargedAtEachPriceThatStoodInIt() throws Refusal {
        running();
        market.nova.down = true;
        for (String price : List.of("0.0765", "0.076", "0.0769")) {
            market.pass(200);
            market.price(price);
        }
        market.pass(200);
        market.nova.down = false;
        market.pass(20);
        stop();

        assertThat(charges()).contains("90-300 at 0.076", "300-500 at 0.0765", "500-700 at 0.076");
        assertThat(seconds()).isEqualTo(920);
    }

    @Test
    void whatOneLeaderSawAtRestNoLaterOneCharges() throws Refusal {
        running();
        market.kill();
        market.nova.metadata("s").remove("tiercel:bid");
        market.lead().pass(600);
        market.lead().pass(600);
        market.bid("s", "0.077");
        market.pass(10);
        stop();

        assertThat(seconds()).isEqualTo(100);
    }

    @Test
    void aRescuedServerRunsAndIsCharged() throws Refusal {
        running();
        market.nova.rows.get("s").put("OS-EXT-STS:vm_state", "rescued");
        market.pass(50);
        stop();

        assertThat(seconds()).isEqualTo(150);
    }

    @ParameterizedTest
    @CsvSource({"Kafka, 600, 110", "Nova, 60, 100", "Nova, 1800, 100", "Nova, 7200, 100", "the meter, 20, 100"})
    void aStopThatIsOverBeforeAnOutageEndsIsNotCharged(String away, int length, long charged) throws Refusal {
        running();
        market.kafkaDown = away.equals("Kafka");
        market.nova.down = away.equals("Nova");
        market.blocked = away.equals("the meter");
        market.nova.power("s", false);
        market.notifyOf("s");
        market.pass(length);
        market.nova.power("s", true);
        market.notifyOf("s");
        market.kafkaDown = false;
        market.nova.down = false;
        market.blocked = false;
        market.pass(10);
        stop();

        assertThat(seconds()).isBetween(charged - 10, charged);
    }

    static LongStream seeds() {
        return LongStream.range(0, 60);
    }

    /** The price, the bid and the power change at any moment, and leaders die, lose Kafka or lose Nova in between. */
    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithASumOverEverySecondWhateverHappensToTheLeader(long seed) throws Refusal {
        var random = new Random(seed);
        var rates = new TreeMap<Long, BigDecimal>();
        var price = new BigDecimal("0.076");
        var bid = new BigDecimal("0.077");
        boolean on = true;
        market.bid("s", "0.077");
        market.lead();
        for (int turn = 0; turn < 40; turn++) {
            rates.put(market.now.getEpochSecond(), on ? bid.min(price) : BigDecimal.ZERO);
            market.pass(Bazaar.STEP.multipliedBy(5 + random.nextInt(100)));
            var amount = BigDecimal.valueOf(76 + random.nextInt(9), 3);
            switch (random.nextInt(6)) {
                case 0 -> {
                    price = amount;
                    market.price(amount.toPlainString());
                }
                case 1 -> {
                    bid = amount;
                    market.bid("s", amount.toPlainString());
                }
                case 2 -> {
                    on = !on;
                    market.nova.power("s", on);
                    market.notifyOf("s");
                }
                case 3 -> {
                    market.kill();
                    market.pass(Bazaar.STEP.multipliedBy(random.nextInt(300)));
                    market.lead().pass(2);
                }
                case 4 -> {
                    market.kafkaDown = true;
                    market.pass(random.nextInt(30));
                    market.kafkaDown = false;
                }
                default -> {
                    market.nova.down = true;
                    market.pass(random.nextInt(200));
                    market.nova.down = false;
                    market.pass(12);
                }
            }
        }
        rates.put(market.now.getEpochSecond(), on ? bid.min(price) : BigDecimal.ZERO);
        Instant end = market.now;
        market.pass(30);

        BigDecimal sum = LongStream.range(START.getEpochSecond(), end.getEpochSecond())
                .mapToObj(second -> rates.floorEntry(second).getValue())
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        assertThat(market.bill(START, end, false))
                .map(BillLine::amount)
                .containsExactly(sum.divide(BigDecimal.valueOf(3600), 10, RoundingMode.HALF_EVEN));
    }

    @Test
    void aShortOutageOfNovaChargesNoServerThatStoppedInIt() throws Refusal {
        IntStream.range(0, 300).forEach(number -> market.bid("s" + number, "0.077"));
        market.lead().pass(100);
        market.nova.down = true;
        market.nova.rows.keySet().forEach(id -> market.nova.power(id, false));
        market.pass(70);
        market.nova.down = false;
        market.pass(120);

        assertThat(market.bill(START, market.now, false))
                .hasSize(300)
                .allSatisfy(line -> assertThat(line.seconds()).isBetween(80L, 100L));
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void whileItsComputeCannotBeAskedAboutAServerIsChargedOnlyIfThatLived(boolean allOfNova, boolean died)
            throws Refusal {
        running();
        market.nova.down = allOfNova;
        market.nova.computesFail = true;
        if (died) {
            market.nova.lostHosts.add("c1");
        }
        market.pass(3000);
        market.nova.down = false;
        market.pass(8);
        market.nova.computesFail = false;
        market.pass(60);

        assertThat(seconds()).isBetween(died ? 90L : 3150L, died ? 115L : 3168L);
    }

    @Test
    void aRaisedMinPriceDoesNotReachBackOverTheRestartThatBroughtIt() throws Refusal {
        market.bid("s", "0.5");
        market.price("0.077");
        market.lead().pass(100);
        market.kill();
        market.pass(3000);
        Price stored = market.prices.byFlavor().get("small");
        var raised = new Tariff(new BigDecimal("0.2"), new BigDecimal("0.3"), 10);
        market.prices = new PriceBoard(Map.of("small", raised), Price.Source.API, batch -> {}, market.clock);
        market.prices.accept("small", stored);

        market.lead().pass(30);

        assertThat(charges()).hasSize(3).startsWith("0-90 at 0.077", "90-3100 at 0.077");
        assertThat(charges().get(2)).endsWith("at 0.2");
    }

    @Test
    void aPriceThatWasSetWhileTheLeaderHadNoKafkaCountsFromItsTime() throws Refusal {
        market.bid("s", "0.09");
        market.price("0.084");
        market.lead().pass(100);
        market.kafkaDown = true;
        market.pass(10);
        var lower = new Price("small", new BigDecimal("0.076"), market.now, Price.Source.API, Bazaar.TARIFF);
        market.pass(20);
        market.kafkaDown = false;
        market.pass(3);
        market.prices.accept("small", lower);
        market.pass(30);

        assertThat(charges()).hasSize(2).startsWith("0-110 at 0.084");
    }

    private void running() {
        market.bid("s", "0.077");
        market.lead().pass(100);
    }

    private void stop() {
        market.nova.power("s", false);
        market.notifyOf("s");
        market.pass(60);
    }

    private long seconds() throws Refusal {
        return market.bill(START, market.now, false).get(0).seconds();
    }

    private List<String> charges() throws Refusal {
        return market.bill(START, market.now, true).stream()
                .map(line -> "%d-%d at %s"
                        .formatted(
                                Duration.between(START, line.from()).toSeconds(),
                                Duration.between(START, line.to()).toSeconds(),
                                line.bid().min(line.price())))
                .toList();
    }
}
