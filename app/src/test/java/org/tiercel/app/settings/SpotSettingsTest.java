package org.tiercel.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.BadInput;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.SpotOptions;
import org.tiercel.spot.prices.Scarcity;

class SpotSettingsTest {
    private static final String FLAVORS = "flavors: {a: {min-price: 1, max-price: 2}}";

    @Test
    void isOffUnlessAFlavorIsPriced() throws BadInput {
        assertThat(read("").options()).isEqualTo(SpotOptions.OFF);
    }

    @Test
    void readsEverySettingExactly() throws BadInput {
        Settings.Spot spot = read("""
                spot:
                  flavors: {M1.Spot: {min-price: 0.0760, max-price: "0.084", min-cap: 12.5%}}
                  capacity: {plenty: 60%, scarce: 0, every: 1m}
                  look-every: 3s
                  lapse-after: 30s
                  webhooks: [{url: "https://a.example/", projects: 8de0a14c0dfb4006a36748fbffaa00ec, secret: whsec_abcd}]
                """);

        assertThat(spot.options())
                .isEqualTo(new SpotOptions(
                        Map.of("M1.Spot", new Tariff(new BigDecimal("0.076"), new BigDecimal("0.084"), 12.5)),
                        Price.Source.CAPACITY,
                        null,
                        new Scarcity(60, 0, Duration.ofMinutes(1)),
                        Duration.ofSeconds(3),
                        Duration.ofSeconds(30)));
        assertThat(spot.webhooks().get(0).projects()).containsExactly("8de0a14c0dfb4006a36748fbffaa00ec");
        assertThat(read("spot: {" + FLAVORS + ", file: p.csv}").options().file())
                .isEqualTo(Path.of("/etc/p.csv"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            file: p.csv                                           | spot.flavors names no flavor
            flavors: {a: {min-price: 1}}                          | spot.flavors.a.max-price is missing
            flavors: {a: {min-price: 2, max-price: 1}}            | max-price is below min-price
            flavors: {a: {min-price: '0,1', max-price: 1}}        | min-price is 0,1, but must be a decimal
            flavors: {a: {min-price: 1, max-price: 2, min-cap: 0}} | must be a percentage from 1 to 100
            FLAVORS, source: file                                 | spot.file is missing
            FLAVORS, file: p.csv, capacity: {every: 1m}           | spot.capacity is not used while the source is file
            FLAVORS, capacity: {plenty: 0.5}                      | plenty is 0.5, but must be a percentage
            FLAVORS, capacity: {scarce: 50}                       | scarce leaves no room
            FLAVORS, lapse-after: 1s                              | must be at least 8s
            FLAVORS, webhooks: [{url: 'http://a/', projects: demo}] | must be a project's id
            FLAVORS, webhooks: [{url: 'http://a/', projects: demo}] | secret is missing
            """)
    void namesWhatIsWrong(String settings, String message) {
        assertThatThrownBy(() -> read("spot: {" + settings.replace("FLAVORS", FLAVORS) + "}"))
                .hasMessageContaining(message);
    }

    private static Settings.Spot read(String yaml) throws BadInput {
        return SettingsReader.parse("tiercel.yaml", "bus: {urls: 'rabbit://mq/'}\n" + yaml, Path.of("/etc"))
                .spot();
    }
}
