package org.tiercel.spot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.cloud.CloudException;

class RosterTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerMetLateInASurveyIsSureOnlyIfALookSinceHasVouchedForIt(boolean looked) throws CloudException {
        var market = new Bazaar();
        market.bid("s", "0.077");
        market.nova.unchanged.add("s");
        var roster = new Roster(market.nova, market.options, market.clock, List.of("s"));
        roster.look();
        market.nova.whileSurveying = () -> {
            market.pass(300);
            if (looked) {
                assertDoesNotThrow(roster::look);
            }
        };

        roster.survey();

        assertThat(roster.all()).map(Sighting::isSure).containsExactly(looked);
    }
}
