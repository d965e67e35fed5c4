package org.tiercel.spot;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Words;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spy.Outcome;

class MarketTest {
    private static final Map<String, Integer> CAPPED = Map.of("s", 1112);

    private final Bazaar market = new Bazaar();
    private final FakeNova nova = market.nova;
    private final FakeSpies spies = market.spies;

    @ParameterizedTest
    @CsvSource({
        "0.080, 0.081, 88.9",
        "0.077, 0.081, 55.6",
        "0.081, 0.081, 100",
        "0.2, 0.081, 100",
        "0.076, 0.084, 11.1",
        "0.0755, 0.084, 10",
        "0, 0.084, 10",
        "0.0805, 0.081, 94.4"
    })
    void theCapFollowsTheFormula(BigDecimal bid, BigDecimal price, double cap) {
        assertThat(Bazaar.TARIFF.cap(bid, price)).isEqualTo(cap);
    }

    @Test
    void anOutbidServerIsCappedAndToldOnceAndFreedWhenThePriceFalls() {
        outbid();
        assertThat(spies.held).containsExactly(Map.entry("c1", CAPPED));
        assertThat(market.servers.get("s").state()).isEqualTo(SpotServer.State.CAPPED);
        assertThat(nova.metadata("s").get("tiercel:cap").asText()).isEqualTo("55.6");
        assertThat(nova.metadata("s").get("tiercel:price").asText()).isEqualTo("0.081");

        market.price("0.077");
        market.pass(60);

        assertThat(spies.held.get("c1")).isEmpty();
        assertThat(nova.metadata("s").get("tiercel:cap").asText()).isEqualTo("100");
        assertThat(market.news)
                .map(change -> change.server().price() + " " + change.server().cap())
                .containsExactly("0.076 100.0", "0.081 55.6", "0.077 100.0");
        assertThat(market.news).allMatch(change -> change.server().host() == null);
        assertThat(nova.changes).hasSize(3);
        assertThat(spies.orders).containsExactly(CAPPED, Map.of());
        assertThat(market.findings).isEmpty();
    }

    @Test
    void aServerWithoutABidIsNeverTouched() {
        nova.boot("plain", "c1");
        nova.metadata("plain")
                .put("tiercel:stop-price", "0.01")
                .put("tiercel:cap", "1")
                .put("bid", "0.001");
        market.price("0.084");

        market.lead().pass(120);

        assertThat(spies.orders).isEmpty();
        assertThat(nova.changes).isEmpty();
        assertThat(market.ledger).isEmpty();
        assertThat(market.news).isEmpty();
        assertThat(market.findings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cheap", "0,077", "", "-0.077", "1e-2", "NaN", "0.077 USD", "0.0000000001", "٠.٠٧٧"})
    void aMalformedBidIsAFindingAndNoCapUntilItIsCorrected(String bid) {
        market.price("0.081");
        market.bid("s", bid);
        market.lead().pass(20);

        assertThat(market.open()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Finding.Reason.BID_MALFORMED);
            assertThat(finding.cause()).startsWith("tiercel:bid is '" + bid + "', but must be");
            assertThat(finding.projectId()).isEqualTo("p-1");
        });
        assertThat(spies.orders).isEmpty();
        assertThat(nova.changes).isEmpty();
        assertThat(market.ledger).isEmpty();

        market.bid("s", " 0.0770 ");
        market.pass(1);
        assertThat(market.open()).isEmpty();
        assertThat(spies.held.get("c1")).isEqualTo(CAPPED);
    }

    @Test
    void aBidOnAFlavorWithoutAPriceIsAFindingToo() {
        market.bid("s", "0.001");
        nova.rows.get("s").withObjectProperty("flavor").put("original_name", "large");

        market.lead().pass(20);

        assertThat(market.open()).map(Finding::cause).containsExactly("its flavor large has no spot price");
        assertThat(spies.orders).isEmpty();
    }

    @Test
    void takingTheBidAwayLiftsTheCapAndLeavesNothingBehindEvenWithNoNotification() {
        outbid();

        nova.metadata("s").remove("tiercel:bid");
        market.pass(35);

        assertThat(spies.held.get("c1")).isEmpty();
        assertThat(nova.metadata("s")).isEmpty();
        assertThat(market.servers).isEmpty();
        assertThat(market.news).map(change -> Words.of(change.type())).containsExactly("changed", "changed", "ended");
    }

    @Test
    void aCapIsRenewedWellBeforeItLapsesAndAtOnceForASpyThatHasRestarted() {
        outbid();
        market.pass(120);
        assertThat(spies.orders).hasSize(5);

        spies.runs.put("c1", "run-2");
        market.pass(1);
        assertThat(spies.orders).hasSize(6).containsOnly(CAPPED);
    }

    @Test
    void aCapIsLiftedForALiveMigrationAndFollowsTheServer() {
        outbid();

        nova.rows.get("s").put("OS-EXT-STS:task_state", "migrating");
        market.notifyOf("s");
        market.pass(1);
        assertThat(spies.held.get("c1")).isEmpty();

        nova.rows.get("s").putNull("OS-EXT-STS:task_state").put("OS-EXT-SRV-ATTR:host", "c2");
        market.notifyOf("s");
        market.pass(1);
        assertThat(spies.held).isEqualTo(Map.of("c1", Map.of(), "c2", CAPPED));
    }

    @Test
    void aNewLeaderKeepsTheCapAndTheFindingsWithoutABlink() {
        outbid();
        market.bid("typo", "x");
        market.pass(20);
        int told = market.news.size();

        nova.down = true;
        market.lead().pass(15);
        nova.down = false;
        market.pass(60);

        assertThat(spies.orders).containsOnly(CAPPED);
        assertThat(market.news).hasSize(told);
        assertThat(market.findings).map(FindingChange::change).containsExactly(FindingChange.Change.OPENED);
    }

    @Test
    void aNewLeaderLiftsTheCapOfABidThatWentMeanwhileAndNeverOrdersItAgain() {
        outbid();
        market.kill();
        nova.metadata("s").remove("tiercel:bid");
        spies.orders.clear();

        market.lead().pass(5);

        assertThat(spies.orders).containsExactly(Map.of());
        assertThat(nova.metadata("s")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewLeaderThatCannotReadAServerLiftsItsCapInTimeAndSaysSo(boolean allOfNova) {
        outbid();
        nova.down = allOfNova;
        nova.unreadable.add("s");

        market.lead().pass(95);

        assertThat(spies.held.get("c1")).isEmpty();
        assertThat(market.servers.get("s").state()).isEqualTo(SpotServer.State.FULL_SPEED);
        assertThat(market.servers.get("s").note()).isEqualTo(Market.UNSURE);
    }

    @Test
    void aShortOutageOfNovaLeavesTheCapAndALongOneLiftsIt() {
        outbid();
        nova.down = true;
        market.pass(60);
        assertThat(spies.held.get("c1")).isEqualTo(CAPPED);

        market.pass(45);
        assertThat(spies.held.get("c1")).isEmpty();
        assertThat(market.servers.get("s").note()).isEqualTo(Market.UNSURE);

        nova.down = false;
        market.pass(10);
        assertThat(spies.held.get("c1")).isEqualTo(CAPPED);
    }

    @Test
    void aCapThatTheSpyRefusesIsNotClaimedAndBecomesOneFindingForTheHost() {
        spies.outcome = new Outcome(Outcome.Result.REFUSED, "not allowed");
        market.bid("other", "0.077");
        outbid();
        market.pass(20);
        assertThat(market.findings).isEmpty();

        market.pass(15);
        assertThat(market.open()).singleElement().satisfies(finding -> {
            assertThat(finding.summary()).isEqualTo("Caps cannot be applied on c1");
            assertThat(finding.cause()).isEqualTo("not allowed");
            assertThat(finding.evidence()).hasSize(3);
        });
        assertThat(nova.metadata("s").get("tiercel:cap").asText()).isEqualTo("100");

        spies.outcome = new Outcome(Outcome.Result.DONE, "", Map.of("other", "shared group"));
        market.pass(5);
        assertThat(market.open()).map(Finding::cause).containsExactly("shared group");
        assertThat(market.servers.get("s").cap()).isEqualTo(55.6);
        assertThat(market.servers.get("other").cap()).isEqualTo(100);
    }

    @Test
    void theCapOfASilentSpyMayStandAndIsAFindingUntilThatSpyHasLiftedIt() {
        outbid();
        spies.runs.remove("c1");
        market.pass(100);
        assertThat(market.findings).isEmpty();
        market.pass(60);
        assertThat(market.open()).map(Finding::cause).containsExactly("no spy is heard on c1");

        market.price("0.076");
        market.pass(600);
        assertThat(market.open()).hasSize(1);
        assertThat(market.servers.get("s").cap()).isEqualTo(55.6);

        spies.runs.put("c1", "run-2");
        market.pass(1);
        assertThat(spies.held.get("c1")).isEmpty();
        assertThat(market.open()).isEmpty();
    }

    @Test
    void serversThatCannotBeReadKeepNoOtherFromBeingRead() {
        var others = IntStream.range(0, 40).mapToObj(number -> "s" + number).toList();
        others.forEach(id -> market.bid(id, "0.09"));
        outbid();
        nova.unreadable.addAll(others);
        market.pass(300);
        assertThat(spies.held.get("c1")).isEqualTo(CAPPED);

        nova.metadata("s").remove("tiercel:bid");
        market.pass(35);

        assertThat(spies.held.get("c1")).isEmpty();
    }

    @Test
    void aNewLeaderTakesUnchangedServersFromItsListing() {
        IntStream.range(0, 200).forEach(number -> market.bid("s" + number, "0.077"));
        outbid();
        market.pass(5);
        nova.reads = 0;
        spies.orders.clear();

        market.lead().pass(5);

        assertThat(nova.reads).isZero();
        assertThat(spies.orders)
                .singleElement()
                .satisfies(order -> assertThat(order).hasSize(201));
    }

    @Test
    void aHostWithoutASpyIsNoFindingWhileNobodyIsOutbid() {
        spies.runs.clear();
        market.bid("s", "0.077");

        market.lead().pass(120);

        assertThat(market.findings).isEmpty();
    }

    private void outbid() {
        market.bid("s", "0.077");
        market.lead().pass(3);
        market.price("0.081");
        market.pass(2);
    }
}
