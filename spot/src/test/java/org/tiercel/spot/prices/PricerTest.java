package org.tiercel.spot.prices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Tariff;

class PricerTest {
    static final Map<String, Tariff> TARIFFS = Map.of(
            "small", new Tariff(new BigDecimal("0.076"), new BigDecimal("0.084"), 10),
            "large", new Tariff(new BigDecimal("0.08"), new BigDecimal("0.3"), 10));

    private final List<Price> published = new ArrayList<>();
    private Instant now = Instant.parse("2026-03-01T12:00:00Z");
    private Path file;
    private PriceBoard board;
    private Pricer pricer;

    @BeforeEach
    void start(@TempDir Path folder) {
        file = folder.resolve("prices.csv");
        board = board(Price.Source.FILE);
        pricer = new Pricer(new FileFeed(file, TARIFFS), board, () -> now);
    }

    @Test
    void aHalfWrittenFileIsNeverAPriceAndAFlavorThatIsLeftOutHasItsLowest() throws Exception {
        Files.writeString(file, "flavor,price\nSMALL,0.08");
        pricer.round();
        write("flavor,price\nSMALL,0.081\n");

        assertThat(published)
                .map(price -> price.flavor() + " " + price.price())
                .containsExactly("large 0.08", "small 0.081");
        assertThat(pricer.vouchedFor("small")).contains(new BigDecimal("0.081"));
    }

    @Test
    void aPriceWithATimeCountsFromThenAndOneWithoutAFlavorIsForAll() throws Exception {
        write("time,price\n2026-03-01 11:00,0.08\n2026-03-01 13:00,0.083\n");
        assertThat(prices()).containsExactly("0.08", "0.08");

        pass(Duration.ofHours(1));
        assertThat(prices()).containsExactly("0.083", "0.083");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            small,0.81            | line 1: the price of small must be from 0.076 to 0.084
            small,0.08/smal,0.08  | line 2: it names none of the flavors
            name,price/small,0.08 | line 2: the column 'name' is not known
            ''                    | holds no prices
            """)
    void aFaultyFileLeavesTheLastPricesForAWhileAndStopsNobody(String text, String problem) throws Exception {
        write("small,0.081\nlarge,0.2");
        write(text.replace('/', '\n'));
        assertThat(pricer.problem()).isEmpty();

        pass(Duration.ofMinutes(4));
        assertThat(pricer.problem().orElseThrow()).contains(problem);
        assertThat(prices()).containsExactly("0.2", "0.081");
        assertThat(pricer.vouchedFor("small")).isEmpty();

        pass(Duration.ofMinutes(2));
        assertThat(prices()).containsExactly("0.08", "0.076");
        assertThat(pricer.vouchedFor("small")).isEmpty();

        write("small,0.082");
        assertThat(pricer.problem()).isEmpty();
        assertThat(prices()).containsExactly("0.08", "0.082");
    }

    @Test
    void anOperatorSetsOnlyAPriceInRangeAndOnlyWhereThatIsTheSource() throws Exception {
        write("small,0.081");
        assertThatThrownBy(() -> board.set("small", new BigDecimal("0.08"))).hasMessageContaining("source is file");

        board = board(Price.Source.API);
        published.forEach(price -> board.accept(price.flavor(), price));
        assertThat(prices()).as("another source's prices no longer count").containsExactly("0.08", "0.076");
        assertThatThrownBy(() -> board.set("small", new BigDecimal("0.8"))).hasMessageContaining("0.076 to 0.084");
        assertThatThrownBy(() -> board.set("smal", new BigDecimal("0.08"))).hasMessageContaining("large, small");
        board.set("small", new BigDecimal("0.084"));
        assertThat(prices()).containsExactly("0.08", "0.084");
    }

    private PriceBoard board(Price.Source source) {
        return new PriceBoard(
                TARIFFS,
                source,
                batch -> {
                    published.addAll(batch);
                    batch.forEach(price -> board.accept(price.flavor(), price));
                },
                () -> now);
    }

    private void write(String text) throws Exception {
        Files.writeString(file, text);
        pass(Duration.ZERO);
        pass(Duration.ZERO);
    }

    private void pass(Duration time) throws Exception {
        now = now.plus(time);
        pricer.round();
    }

    private List<String> prices() {
        return board.byFlavor().values().stream()
                .map(price -> price.price().toPlainString())
                .toList();
    }
}
