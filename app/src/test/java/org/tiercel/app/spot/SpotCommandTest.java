package org.tiercel.app.spot;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.app.CommandRun;

class SpotCommandTest {
    private static final Path ROOT = Path.of(System.getProperty("tiercel.root"));
    private static final String RANGE = "--min-price 0.076 --max-price 0.084 ";

    @ParameterizedTest
    @CsvSource({
        "--min-cap 10 --bid 0.080 --price 0.081, 88.9%",
        "--min-cap 10 --bid 0.077 --price 0.081, 55.6%",
        "--min-cap 60% --bid 0.077 --price 0.081, 60%",
        "--bid 0.081 --price 0.081, 100%",
        "--bid 0.077 --price 5, 10%"
    })
    void printsTheCap(String options, String cap) {
        assertThat(spot("cap " + RANGE + options)).isEqualTo(new CommandRun(0, cap + System.lineSeparator(), ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cap --bid 1 --price 2                                         | Give the flavor's range
            cap --min-price 2 --max-price 1 --bid 1 --price 2             | must not be below --min-price
            cap --min-price 1 --max-price 2 --bid 1,5 --price 2           | --bid': it is 1,5, but must be a decimal
            cap --min-price 1 --max-price 2 --min-cap 0.5 --bid 1 --price 2 | must be a percentage from 1 to 100
            simulate nowhere.csv --bid 1                                  | nowhere.csv does not exist
            simulate PRICES --bid 1 --start 2020-01-01                    | --start is before the first price
            simulate PRICES --bid 1 --work 8                              | needs a unit
            simulate PRICES --bid 1 --exponent NaN                        | --exponent from 0 to 10
            simulate PRICES --bid 1 --billing day                         | --billing is day, but must be one of second, hour
            simulate PRICES --bid 1 --plot PRICES                         | must name a file that ends in .svg
            simulate PRICES --bid 1 --only large                          | has no row with large
            bill --from 01/02/2026                                        | may have the day or the month first
            """)
    void wrongUseIsNamed(String line, String message) {
        CommandRun run = spot(line);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message).doesNotContain("Usage");
    }

    @Test
    void theManualShowsWhatTheExampleGives(@TempDir Path folder) throws Exception {
        Path plot = folder.resolve("plot.svg");

        CommandRun run = spot("simulate PRICES --bid 0.077 --plot " + plot);

        assertThat(run.out()).contains("terminate", "checkpoint", "cap");
        assertThat(Files.readString(ROOT.resolve("docs/spot-simulation.md"))).contains(run.out());
        assertThat(plot).hasSameTextualContentAs(ROOT.resolve("docs/spot-simulation.svg"));
    }

    private static CommandRun spot(String line) {
        return CommandRun.of(
                "spot",
                Stream.of(line.split(" +", -1))
                        .map(word -> word.equals("PRICES") ? ROOT.resolve("docs/examples/prices.csv") : word));
    }
}
