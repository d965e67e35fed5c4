package org.tiercel.spot.history;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.BadInput;

class PriceFileTest {
    private static final String CLEAN = "{2026-03-01T00:00:00Z=0.076, 2026-03-13T14:30:00Z=0.081}";
    private static final String AWS = """
            {"SpotPriceHistory": [
              {"AvailabilityZone": "a", "InstanceType": "m1", "SpotPrice": "0.081000", "Timestamp": "2026-03-13T14:30:00+00:00"},
              {"AvailabilityZone": "b", "InstanceType": "m1", "SpotPrice": "0.5", "Timestamp": "2026-03-13T14:30:00.000Z"}
            ], "NextToken": "x"}
            {"SpotPriceHistory": [
              {"AvailabilityZone": "a", "InstanceType": "m1", "SpotPrice": 0.076, "Timestamp": "2026-03-01T00:00:00.000Z"}]}
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time,price\n2026-03-01,0.076\n2026-03-13T14:30:00Z,0.081",
                "\uFEFFSpot price\r\n\r\nPrice (USD);Time (UTC);Note\r\n0,081;13.03.2026 14:30;\"a; b\"\r\n;;\r\n0,076;1.3.2026;\r\n",
                "sep=,\nDate,Time,SPOT_PRICE\n3/1/2026,12:00 AM,$0.076\n3/13/26,2:30:00 PM,8.1E-02\n",
                "# from the archive\ntime\tprice\n01/03/2026\t0.07600000000000001\n# later\ntime\tprice\n13/03/2026 14:30\t.081\n",
                "SPOTPRICEHISTORY\ta\tm1\tLinux/UNIX\t0.076\t2026-03-01T00:00:00Z\nSPOTPRICEHISTORY\ta\tm1\tLinux/UNIX\t0.081\t2026-03-13T14:30:00Z",
                "time,currency,price\n2026-03-01,USD,0.076\n2026-03-13 14:30,USD,0.081",
                "Zeit;Preis\n1772323200;0,076\n1773412200000;0,081",
                "time,flavor,price\n2026-03-01,caf\u00e9,0.076\n2026-03-01,CAFE\u0301,0.0760\n2026-03-13 14:30,caf\u00e9,0.081",
                "[{\"time\": \"2026-03-01\", \"price\": 0.076}, {\"time\": \"2026-03-13T15:30+01:00\", \"price\": 0.081}]"
            })
    void aFileAsPeopleSaveItReadsLikeACleanOne(String text) throws BadInput {
        assertThat(read(text).prices()).hasToString(CLEAN);
        assertThat(Series.only(PriceFile.parse("p", text.replace("\uFEFF", "").getBytes(UTF_16), null), List.of())
                        .prices())
                .hasToString(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            time,price/2026-03-01,0,076                     | line 2: it has 3 cells
            time,price/2026-03-01,0.076/#REF!,0.08          | line 3: the time '#REF!'
            time,price/2026-03-01,0.076//Total,0.076        | line 4: the time 'Total'
            time,price/2026-02-30,0.076                     | line 2: the time '2026-02-30' does not exist
            time,price/2026-03-01 14:30 CET,0.076           | line 2: the time
            time,price/01-03-2026,0.076                     | may have the day or the month first
            time,price/13-03-2026,1/03-14-2026,1            | line 3: the time '03-14-2026' does not exist
            time,price/26-03-01,0.076                       | may have the day or the year first
            time,price/26.03.01,0.076                       | may have the day or the year first
            time,price,note/2026-03-01,0,076                | line 2: its price may have a decimal comma
            date,hour,price/2026-03-01,1,2/2026-03-02,2,2   | line 3: the column 'hour' is not known
            time,name,price/2026-03-01,a,1/2026-03-02,b,2   | line 3: the column 'name' is not known
            2026-03-01,1/time,price/2026-03-02,2            | line 1: it holds a price
            time,price/46082,0.076                          | line 2: the time '46082'
            time;price/2026-03-01;1,234                     | line 2: the price '1,234' may have
            time;price/2026-03-01;0,5/2026-03-02;1.234      | line 3: the price '1.234' may have
            time,price/2026-03-01,-0.076                    | line 2: the price '-0.076' must be
            time,price/2026-03-01,$$1                       | line 2: the price '$$1' must be
            time,price/2026-03-01,1e99                      | line 2: the price '1e99' must be
            time,price/2026-03-01                           | line 2: it has no price
            time,price/2026-03-01,1/2026-03-01,2            | line 3: line 2 gives another price
            time,price,price/2026-03-01,1,2                 | line 1: it names two columns of prices
            time (CET),price/2026-03-01,1                   | times are in UTC
            time,price/2026-03-01,"1/2026-03-02,2           | quote
            flavor,price/small,1                            | has no column of times
            time,price                                      | holds no prices
            2026-03-01,1,2                                  | has no column named price
            {"Reservations": []}                            | line 1: it has neither SpotPriceHistory
            {"SpotPriceHistory": [/{"SpotPrice": "1", "Time | line 2: it is not valid JSON
            """)
    void whatCouldBeMisreadIsRefusedWithItsPlace(String text, String message) {
        assertThatThrownBy(() -> read(text.replace('/', '\n')))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("prices.csv")
                .hasMessageContaining(message);
    }

    @Test
    void pagesOfAwsAreJoinedAndZonesAreNeverMixed() throws BadInput {
        assertThatThrownBy(() -> read(AWS)).hasMessageContainingAll("holds 2 histories", "a, m1", "b, m1");
        assertThatThrownBy(() -> read(AWS, "c")).hasMessageContaining("has no row with c");
        assertThat(read(AWS, "M1", "a").prices()).hasToString(CLEAN);
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> read("[".repeat(100_000))).isInstanceOf(BadInput.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026/3/2 4:05                    | 2026-03-02T04:05:00Z
            20260302T040506Z                 | 2026-03-02T04:05:06Z
            2026-03-02 04:05:06.5-0130       | 2026-03-02T05:35:06.500Z
            2026-03-02T04:05:06-05           | 2026-03-02T09:05:06Z
            Mon, 02 Mar 2026 04:05:06 GMT    | 2026-03-02T04:05:06Z
            March 2nd, 2026 at 12:05 pm      | 2026-03-02T12:05:00Z
            2-Mar-26                         | 2026-03-02T00:00:00Z
            02/03/2026                       | 2026-03-02T00:00:00Z
            """)
    void timesInTheirUsualSpellings(String text, Instant time) throws BadInput {
        assertThat(new Moments(Moments.Order.DAY_FIRST).parse(text)).isEqualTo(time);
    }

    private static Series read(String text, String... only) throws BadInput {
        return Series.only(PriceFile.parse("prices.csv", text.getBytes(UTF_8), null), List.of(only));
    }
}
