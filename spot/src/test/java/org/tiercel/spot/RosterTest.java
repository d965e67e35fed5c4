package org.tiercel.spot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.cloud.CloudException;

class RosterTest {
    private final Bazaar market = new Bazaar();

    @Test
    void readsGoOnWhileALookIsOverdueAndKnowOfAComputeThatHasGoneDown() throws CloudException {
        Roster roster = looked();
        market.pass(60);
        market.nova.lostHosts.add("c1");

        assertThat(roster.readOne()).isTrue();

        assertThat(roster.all()).map(Sighting::hostLost).containsExactly(true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangeHasNoKnownTimeIfReadsWereHeldUpBeforeIt(boolean heldUp) throws CloudException {
        Roster roster = looked();
        market.pass(24);
        roster.stir("s");
        roster.readOne();
        market.pass(2);
        market.nova.power("s", false);
        roster.stir("s");
        if (heldUp) {
            market.nova.computesFail = true;
            assertThatThrownBy(roster::readOne).isInstanceOf(CloudException.class);
            market.pass(18);
            market.nova.computesFail = false;
        }

        roster.readOne();

        assertThat(roster.all()).map(seen -> seen.turn() > 1).containsExactly(heldUp);
    }

    @Test
    void theLastLeadersServersAreNotAwaitedThroughAnOutage() throws CloudException {
        var roster = new Roster(market.nova, market.options, market.clock, List.of("s"));
        roster.look();
        market.nova.down = true;
        market.pass(60);
        assertThat(roster.view().awaited()).containsExactly("s");

        market.pass(60);

        assertThat(roster.view().abandoned()).containsExactly("s");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerMetLateInASurveyIsSureOnlyIfALookSinceHasVouchedForIt(boolean looked) throws CloudException {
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

    private Roster looked() throws CloudException {
        market.bid("s", "0.077");
        var roster = new Roster(market.nova, market.options, market.clock, List.of("s"));
        roster.look();
        return roster;
    }
}
