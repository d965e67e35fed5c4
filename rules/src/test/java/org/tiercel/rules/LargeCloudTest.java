package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Layer;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Watched.Condition;

/** What is done differently, or only shows, where there are many hosts. */
class LargeCloudTest {
    private static final int HOSTS = Pulses.FEW + 10;

    private final Fleet fleet = new Fleet(HOSTS, 1, Fleet::doubleCheck);

    @Test
    void theBeatsOfAWellHostAreStoredOnceAMinute() {
        fleet.pulsesStored = 0;

        assertThat(fleet.pass(60).pulsesStored).isEqualTo(HOSTS);
    }

    @Test
    void aSmallCloudStoresEveryBeat() {
        var small = new Fleet(5, 1);
        small.pulsesStored = 0;

        assertThat(small.pass(10).pulsesStored).isEqualTo(50);
    }

    @Test
    void noHostLooksSilentWhenDetectionMovesWhileTheReportsGoOn() {
        fleet.pass(30);
        fleet.shown.clear();
        fleet.asked.clear();
        for (int move = 0; move < 20; move++) {
            fleet.restartDetectors();
            fleet.pass(move % 2 == 0 ? 0.15 : 4.2);
        }

        assertThat(fleet.told()).isEmpty();
        assertThat(fleet.shown).isEmpty();
        assertThat(fleet.asked).isEmpty();
    }

    @Test
    void aHostThatDiesJustBeforeAMoveIsStillFound() {
        fleet.pass(30).host(7).on = false;
        fleet.pass(0.5).restartDetectors();

        assertThat(fleet.pass(12).open()).containsExactly("host-unreachable h7");
    }

    @Test
    void theLastBeatOfASilentHostOutlastsAMove() {
        Machine host = fleet.pass(30).host(7);
        host.on = false;
        var lastBeat = Story.START.plusMillis(host.nextBeat - 1000);
        fleet.pass(3).restartDetectors();

        assertThat(fleet.pass(12).only().cause()).contains("silent since " + Words.of(lastBeat));
    }

    @Test
    void aCrashJustAfterAMoveIsReportedAtOnceAndStaysDownThroughTheNext() {
        fleet.pass(30).restartDetectors();
        fleet.host(7).compute = Condition.CRASHED;
        assertThat(fleet.pass(0.1).open()).containsExactly("process-exited nova-compute:h7");
        assertThat(fleet.state("nova-compute:h7")).isEqualTo(Layer.State.DOWN);

        fleet.pass(20).shown.clear();
        fleet.restartDetectors();
        assertThat(fleet.pass(5).shown).isEmpty();
    }

    @Test
    void aFenceOlderThanBeatsThatWereNotStoredIsHistory() {
        var before = fleet.pass(20).clock();
        fleet.pass(10).restartDetectors();
        fleet.event(new Event.Fenced(before, "h7", true, "its power is off"));

        assertThat(fleet.state("host:h7")).isEqualTo(Layer.State.UP);
    }

    @Test
    void everyHostIsProbedAndFewAtATime() {
        var byRound = asked(Command.Reach.class).stream().collect(Collectors.groupingBy(Command::at));

        assertThat(byRound.values()).allMatch(round -> round.size() <= Peers.MOST_REHEARSED);
        assertThat(asked(Command.Reach.class).stream()
                        .map(Command.Reach::target)
                        .distinct())
                .hasSize(HOSTS);
    }

    @Test
    void aLateBeatIsWorthAPingUnlessMostAreLate() {
        fleet.asked.clear();
        fleet.host(7).toTiercel = false;
        fleet.pass(2.6).host(7).toTiercel = true;
        assertThat(asked(Command.Ping.class))
                .anyMatch(ping -> ping.service().place().equals("h7"));

        fleet.pass(10).asked.clear();
        fleet.hosts.forEach(host -> host.nextBeat = 0);
        fleet.pass(0.05).hosts.forEach(host -> host.toTiercel = false);
        fleet.pass(2.9);
        assertThat(asked(Command.Ping.class)).isEmpty();
    }

    private <T extends Command> List<T> asked(Class<T> type) {
        return fleet.asked.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
