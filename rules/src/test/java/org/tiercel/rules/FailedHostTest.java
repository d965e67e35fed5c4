package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer.State;
import org.tiercel.core.Subject;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched.Condition;

class FailedHostTest {
    private final Fleet fleet = new Fleet(5, 1);
    private final Machine host = fleet.host(1);

    @Test
    void healthyHostsAreUpAndRaiseNothing() {
        fleet.pass(1500);

        assertThat(fleet.told()).isEmpty();
        assertThat(fleet.layers.values()).hasSize(16).allMatch(layer -> layer.state() == State.UP);
        assertThat(fleet.layers.get("host:h1").detail()).contains("3 peers can probe it");
    }

    @Test
    void aHostWithoutPowerIsOnlySuspectUntilItIsFenced() {
        host.on = false;
        fleet.pass(9);
        String id = fleet.only().id();
        assertThat(fleet.only().affected()).extracting(Subject::id).containsExactly("nova-compute:h1");

        fleet.pass(300);
        assertThat(fleet.told()).containsExactly("opened host-unreachable h1");
        assertThat(fleet.state("host:h1")).isEqualTo(State.SUSPECT);
        assertThat(fleet.state("nova-compute:h1")).isEqualTo(State.SUSPECT);

        fleet.fence(host);
        fleet.pass(1);
        assertThat(fleet.only().id()).isEqualTo(id);
        assertThat(fleet.open()).containsExactly("host-fenced h1");
        assertThat(Stream.of("host:h1", "spy:h1", "nova-compute:h1").map(fleet::state))
                .containsOnly(State.DOWN);

        host.powerOn(fleet.now);
        fleet.pass(6);
        assertThat(fleet.open()).isEmpty();
        assertThat(fleet.layers.values()).allMatch(layer -> layer.state() == State.UP);
    }

    @Test
    void aFenceThatFailsLeavesItSuspect() {
        fleet.fences = true;
        host.fenceWorks = false;
        host.on = false;
        fleet.pass(120);

        assertThat(fleet.open()).containsExactly("fence-failed h1");
        assertThat(fleet.only().cause()).contains("the agent timed out");
        assertThat(fleet.state("host:h1")).isEqualTo(State.SUSPECT);

        fleet.fences = false;
        host.powerOn(fleet.now);
        fleet.pass(10);
        host.on = false;
        assertThat(fleet.pass(12).open()).as("the next outage has had no fence").containsExactly("host-unreachable h1");
    }

    @Test
    void aFencedHostThatBootsIsNoLongerDownEvenBeforeItsSpyStarts() {
        fleet.fences = true;
        host.on = false;
        fleet.pass(60);
        host.on = true;
        host.spy = Machine.Spy.DEAD;
        host.compute = Condition.ABSENT;
        fleet.pass(15);

        assertThat(fleet.layers.values()).noneMatch(layer -> layer.state() == State.DOWN);
        assertThat(fleet.pass(100).open()).as("its compute has time to start").containsExactly("spy-silent h1");
        assertThat(fleet.pass(100).open()).containsExactly("spy-silent h1", "service-silent nova-compute:h1");
    }

    @Test
    void theWordOfAFenceIsIgnoredWhileTheHostGoesOnBeating() {
        fleet.event(new Event.Fenced(fleet.clock().minusSeconds(3), "h1", true, "off"));
        fleet.pass(5);

        assertThat(fleet.told()).isEmpty();
    }

    @Test
    void aBeatThatWasHeldUpDoesNotBringAFencedHostBack() {
        fleet.pass(1);
        Report.Beat last = host.beat(fleet.now + 1);
        fleet.fences = true;
        host.on = false;
        fleet.pass(20);
        fleet.event(new Event.Spied(fleet.clock(), last, false));
        fleet.event(new Event.Spied(fleet.clock(), host.beat(fleet.now), true));
        fleet.event(new Event.Spied(fleet.clock(), host.batch(fleet.now), false));
        fleet.pass(1);

        assertThat(fleet.told()).containsExactly("opened host-unreachable h1");
        assertThat(fleet.state("host:h1")).isEqualTo(State.DOWN);
    }

    static Stream<Arguments> livingHosts() {
        return Stream.of(
                fault("cut off from Tiercel", "host-cut-off h1", host -> host.toTiercel = false),
                fault("cut off from all but the bus", "host-cut-off h1", host -> host.toTiercel = host.toPeers = false),
                fault("a dead spy", "spy-silent h1", host -> host.spy = Machine.Spy.DEAD),
                fault("a frozen spy", "spy-silent h1", host -> host.spy = Machine.Spy.FROZEN));
    }

    private static Arguments fault(String name, String finding, Consumer<Machine> fault) {
        return Arguments.of(name, finding, fault);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("livingHosts")
    void aLivingHostThatIsNotHeardIsABlindSpot(String name, String finding, Consumer<Machine> fault) {
        fault.accept(host);
        fleet.pass(900);

        assertThat(fleet.told()).containsExactly("opened " + finding);
        assertThat(fleet.only().kind()).isEqualTo(Finding.Kind.BLIND_SPOT);
        assertThat(fleet.state("host:h1")).isEqualTo(State.SUSPECT);
        assertThat(fleet.state("nova-compute:h1")).isEqualTo(State.UP);

        host.toTiercel = host.toPeers = true;
        host.startSpy(fleet.now);
        assertThat(fleet.pass(2).open()).isEmpty();
    }

    @Test
    void aHostWhoseSpyIsDeadCanStillBeFoundUnreachable() {
        host.spy = Machine.Spy.DEAD;
        fleet.pass(60);
        host.on = false;
        fleet.pass(35);

        assertThat(fleet.open()).containsExactly("host-unreachable h1");
    }

    @Test
    void aHostThatPeersNeverReachedIsNotFoundUnreachable() {
        var walled = new Fleet(5, 1, fleet -> fleet.host(1).toPeers = false);
        assertThat(walled.pass(90).open()).containsExactly("cannot-see h1");

        walled.host(1).spy = Machine.Spy.DEAD;
        walled.host(1).compute = Condition.CRASHED;
        walled.pass(300);
        assertThat(walled.told()).contains("opened spy-silent h1").doesNotContain("opened host-unreachable h1");
    }

    @Test
    void aFirewallThatComesLaterIsNoticed() {
        host.toPeers = false;
        assertThat(fleet.pass(700).open()).containsExactly("cannot-see h1");

        fleet.silence(host, null, 10);
        assertThat(fleet.pass(5).open()).isEmpty();
        assertThat(fleet.pass(10).open()).hasSize(1);

        host.toPeers = true;
        assertThat(fleet.pass(70).open()).isEmpty();
    }

    @Test
    void noHostIsUnreachableWhileTheBusCannotSaySo() {
        fleet.brokerStalls = true;
        host.toTiercel = host.toPeers = false;

        assertThat(fleet.pass(25).told()).containsExactly("opened spy-silent h1");
    }

    @Test
    void aHostThatIsShutDownRaisesNothing() {
        host.compute = Condition.STOPPED;
        fleet.pass(1);
        fleet.stopSpy(host);
        host.on = false;
        fleet.pass(600);
        assertThat(fleet.told()).isEmpty();

        host.powerOn(fleet.now);
        fleet.pass(20);
        host.on = false;
        assertThat(fleet.pass(10).open()).as("it is watched again").containsExactly("host-unreachable h1");
    }

    @Test
    void aSilencedHostRaisesNothingUntilTheSilenceEnds() {
        fleet.silence(host, null, 300);
        host.on = false;

        assertThat(fleet.pass(299).told()).isEmpty();
        assertThat(fleet.pass(5).told()).containsExactly("opened host-unreachable h1");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void halfTheHostsFallingSilentTogetherAreOneFinding(int secondsApart) {
        var four = new Fleet(4, secondsApart);
        four.host(1).on = false;
        four.pass(secondsApart);
        four.host(2).on = false;
        four.pass(1200);

        assertThat(four.told()).containsExactly("opened mass-failure cloud");
        assertThat(four.only().summary()).isEqualTo("2 of 4 hosts are silent together");
        assertThat(four.only().affected()).extracting(Subject::id).containsExactly("h1", "h2");

        four.host(1).powerOn(four.now);
        four.pass(5);
        four.host(2).powerOn(four.now);
        assertThat(four.pass(10).told()).containsExactly("opened mass-failure cloud", "resolved mass-failure cloud");
    }

    @Test
    void theMassSaysWhenItsHostsLive() {
        fleet.hosts.forEach(each -> each.toTiercel = false);

        assertThat(fleet.pass(20).only().cause()).contains("all of them show life");
    }

    @Test
    void aRackThatFailsSetsTheBrakeBeforeAnyOfItsHostsIsReported() {
        var large = new Fleet(30, 1);
        for (int i = 1; i <= 6; i++) {
            large.host(i).on = false;
            large.pass(0.3);
        }
        large.pass(25);

        assertThat(large.told()).hasSize(7).first().isEqualTo("opened mass-failure cloud");
    }

    @Test
    void anOldFailureIsNoPartOfANewOne() {
        var four = new Fleet(4, 1);
        four.host(1).on = false;
        four.pass(700);
        four.host(2).on = false;

        assertThat(four.pass(12).open()).containsExactly("host-unreachable h1", "host-unreachable h2");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 15, 300})
    void tiercelsOwnOutagesAreNoSilence(int seconds) {
        fleet.paused = true;
        fleet.pass(seconds);
        fleet.paused = false;
        fleet.restartDetectors();
        fleet.pass(20);
        fleet.kafkaUp = false;
        fleet.hosts.forEach(each -> each.toTiercel = false);
        fleet.pass(seconds);
        fleet.kafkaUp = true;
        for (Machine each : fleet.hosts) {
            fleet.pass(1.5);
            each.toTiercel = true;
        }

        assertThat(fleet.pass(30).told()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {-3_600_000, -5000, 5000, 3_600_000})
    void aJumpOfTheClockRaisesNothingAndHidesNothing(long millis) {
        fleet.jumpClock(millis);
        assertThat(fleet.pass(20).told()).isEmpty();

        host.on = false;
        assertThat(fleet.pass(10).open()).containsExactly("host-unreachable h1");
    }

    @Test
    void unevenBeatsEarnMorePatience() {
        fleet.jitter = 1900;
        assertThat(fleet.pass(1200).told()).isEmpty();

        fleet.jitter = 0;
        host.on = false;
        assertThat(fleet.pass(3.5).state("spy:h1")).isEqualTo(State.UP);
        assertThat(fleet.pass(12).open()).containsExactly("host-unreachable h1");
    }

    @Test
    void aHostWhoseDeafComputeStillReportsIsOnlyCutOff() {
        host.toTiercel = host.toPeers = false;
        host.mute = true;
        fleet.pass(4);
        for (int i = 0; i < 6; i++) {
            fleet.event(new Event.Heartbeat(fleet.clock(), host.service(), "bus", "worker", null));
            fleet.pass(10);
        }

        assertThat(fleet.told()).contains("opened host-cut-off h1").doesNotContain("opened host-unreachable h1");
        assertThat(fleet.pass(20).open()).containsExactly("host-unreachable h1");
    }
}
