package org.tiercel.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.tiercel.core.spot.BillLine;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Tariff;

class SpotShowCommandTest extends ServedCommands {
    @Override
    Optional<Spot> spot() {
        return Optional.of(new Spot() {
            @Override
            public List<Price> prices() {
                var tariff = new Tariff(BigDecimal.ONE, BigDecimal.TEN, Tariff.USUAL_MIN_CAP);
                return List.of(new Price("small", BigDecimal.ONE, null, Price.Source.API, tariff));
            }

            @Override
            public List<SpotServer> servers() {
                return List.of();
            }

            @Override
            public Price setPrice(String flavor, BigDecimal price) {
                throw new UnsupportedOperationException();
            }

            @Override
            public List<BillLine> bill(Query query) {
                return List.of();
            }
        });
    }

    @Test
    void saysHowToBidWhereNobodyHas() {
        assertThat(run(new SpotShowCommand()).out()).contains("No server has a bid", "tiercel:bid=PRICE");
    }

    @Test
    void anEmptyBillForAProjectComesWithAWarning() {
        assertThat(run(new SpotBillCommand(), "--project", "demo").err()).contains("takes an id");
        assertThat(run(new SpotBillCommand()).err()).isEmpty();
    }

    @Test
    void speaksOnlyOfTheProjectThatWasAskedFor() {
        assertThat(run(new SpotShowCommand(), "--project", "demo").out())
                .contains("No server of that project has a bid")
                .doesNotContain("No server has a bid");
    }
}
