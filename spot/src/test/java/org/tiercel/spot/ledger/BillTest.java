package org.tiercel.spot.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.spot.BillLine;
import org.tiercel.core.spot.Charge;
import org.tiercel.core.spot.LedgerEntry;
import org.tiercel.core.spot.Spot;

class BillTest {
    @Test
    void countsNoSecondTwiceWhateverADeposedLeaderWritesLate() throws Refusal {
        var entries = List.of(
                entry("a", 0, 1800, 1),
                entry("a", 0, 1800, 1),
                entry("a", 1800, 2000, 2),
                entry("a", 2000, 3600, 2),
                entry("a", 0, 2400, 1),
                entry("a", 0, 600, 1));

        assertThat(bill(entries, 0, 9999, null, false)).singleElement().satisfies(line -> {
            assertThat(line.seconds()).isEqualTo(3600);
            assertThat(line.amount()).isEqualByComparingTo("0.077");
        });
    }

    @Test
    void twoPeriodsShareNoSecondAndAProjectSeesOnlyItsOwn() throws Refusal {
        var entries = List.of(entry("a", 0, 100, 1), entry("b", 0, 100, 1));

        assertThat(bill(entries, 0, 40, "p-a", false)).map(BillLine::seconds).containsExactly(40L);
        assertThat(bill(entries, 40, 999, null, false)).map(BillLine::seconds).containsExactly(60L, 60L);
        assertThat(bill(entries, 100, 999, null, false)).isEmpty();
    }

    @Test
    void roundsOnceHoweverManyChargesThereAreAndRefusesTooMuchDetail() throws Refusal {
        var entries = IntStream.range(0, 108_000)
                .mapToObj(second -> entry("a", second, second + 1, 1))
                .toList();

        assertThat(bill(entries, 0, 999_999, null, false).get(0).amount()).isEqualByComparingTo("2.31");
        assertThatThrownBy(() -> bill(entries, 0, 999_999, null, true)).hasMessageContaining("shorter");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            web-1                | "web-1"
            =1+1                 | "'=1+1"
            `  @SUM(A1)`         | "'  @SUM(A1)"
            -2+3                 | "'-2+3"
            +x                   | "'+x"
            a;=cmd               | "a;'=cmd"
            a;"=cmd              | "a;'""=cmd"
            a","=1               | "a"",""=1"
            `\t=1`               | "\\u0009=1"
            """)
    void aNameStaysTextInASpreadsheet(String name, String cell) throws Refusal {
        String csv = BillCsv.of(bill(List.of(entry(name, 0, 3600, 1)), 0, 9999, null, true), true);

        assertThat(csv.lines())
                .hasSize(2)
                .startsWith("project_id,server_id,name,flavor,from,to,seconds,outbid_seconds,bid,price,amount");
        assertThat(csv)
                .endsWith(
                        "," + cell
                                + ",\"small\",1970-01-01T00:00:00Z,1970-01-01T01:00:00Z,3600,3600,0.077,0.081,0.0770000000\r\n");
    }

    private static LedgerEntry entry(String server, long from, long to, long epoch) {
        var charge = new Charge(
                server,
                server,
                "p-" + server,
                "small",
                Instant.ofEpochSecond(from),
                Instant.ofEpochSecond(to),
                new BigDecimal("0.077"),
                new BigDecimal("0.081"));
        return new LedgerEntry(charge, epoch, true);
    }

    private static List<BillLine> bill(List<LedgerEntry> entries, long from, long to, String project, boolean detail)
            throws Refusal {
        var bill = new Bill(new Spot.Query(Instant.ofEpochSecond(from), Instant.ofEpochSecond(to), project, detail));
        entries.forEach(bill::add);
        return bill.lines();
    }
}
