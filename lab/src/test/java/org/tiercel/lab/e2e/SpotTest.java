package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A spot server's way through two prices and a crash of Tiercel. */
class SpotTest extends WithSpot {
    private static final BigDecimal BID = new BigDecimal("0.077");

    /** By the second from which each stands. */
    private final TreeMap<Long, BigDecimal> prices = new TreeMap<>();

    @Override
    String spotSettings() {
        return "";
    }

    @Test
    void isCappedToldAndBilledAcrossAKillWhileItsNeighboursAreLeftAlone() throws Exception {
        String plain = ask("plain", "compute-1");
        String typo = ask("typo", "compute-1");
        String id = busy("compute-1");
        List.of(plain, typo).forEach(other -> awaitState(other, "ACTIVE"));
        set("0.076");
        bid(typo, "0,077");
        bid(id, BID.toPlainString());
        Instant from = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        awaitShare(id, 100);

        set("0.081");
        awaitShare(id, 55.6);
        soon().until(() ->
                metadata(id).path("tiercel:cap").asText().equals("55.6") && news(id).contains("spot.changed 55.6"));

        tiercel.kill();
        tiercel.run();
        awaitShare(id, 55.6);
        set("0.0765");
        awaitShare(id, 100);

        Instant to = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        String period = "from=" + from + "&to=" + to;
        long seconds = to.getEpochSecond() - from.getEpochSecond();
        soon().untilAsserted(() -> assertThat(texts(tiercel.list("spot/bill?" + period), "/seconds"))
                .containsExactly(String.valueOf(seconds)));
        BigDecimal owed = LongStream.range(from.getEpochSecond(), to.getEpochSecond())
                .mapToObj(second -> prices.floorEntry(second).getValue().min(BID))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .divide(BigDecimal.valueOf(3600), 10, RoundingMode.HALF_EVEN);
        var bill = tiercel.command("spot", "bill", "--from", from.toString(), "--to", to.toString());
        System.out.print(bill.output());
        assertThat(bill.output()).hasLineCount(2).contains(id).endsWith("," + owed.toPlainString() + "\r\n");

        assertThat(awaitFinding("bid-malformed", typo).path("cause").asText()).contains("'0,077'");
        assertThat(spot(typo).path("cap").asDouble()).isEqualTo(100);
        assertThat(door.changes(""))
                .isNotEmpty()
                .allMatch(change -> change.path().endsWith(id + "/metadata"));
        assertThat(repairs()).isEmpty();
        assertThat(tiercel.command("spot", "show").output()).contains("busy-1", "full-speed", "bad-bid");

        nova.call("DELETE", "/servers/" + id + "/metadata/tiercel:bid", null);
        soon().until(() -> metadata(id).isEmpty() && news(id).contains("spot.ended 100.0"));
    }

    private void set(String price) throws Exception {
        Instant asked = Instant.now();
        JsonNode stored = price(price);
        Instant since = Instant.parse(stored.path("since").asText());
        assertThat(since).isBetween(asked, Instant.now());
        prices.put(since.getEpochSecond(), new BigDecimal(price));
    }
}
