package org.tiercel.spy.caps;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.spy.watch.Guest;

class CapperTest implements Throttle {
    private static final Guest SPOT = new Guest("spot", 1);
    private static final Guest PLAIN = new Guest("plain", 2);
    private static final Bandwidth HALF = new Bandwidth(25_010, 50_021);
    private static final Bandwidth OPERATORS = new Bandwidth(30_000, 100_000);

    private final List<Guest> guests = new ArrayList<>(List.of(SPOT, PLAIN));
    private final Map<Guest, Bandwidth> limits = new HashMap<>();
    private final List<Guest> written = new ArrayList<>();
    private boolean failing;
    private long uptime;
    private Capper capper = start();

    @Test
    void capsOnlyWhatIsOrderedAndLiftsWhatALaterOrderLeavesOut() throws Exception {
        limits.put(PLAIN, OPERATORS);

        assertThat(hold(Map.of("spot", 500)).unmet()).isEmpty();
        pass(1000);
        assertThat(limits).containsEntry(SPOT, HALF);

        hold(Map.of());
        assertThat(limits).containsEntry(SPOT, Bandwidth.UNLIMITED);
        assertThat(written).containsExactly(SPOT, SPOT);
    }

    @Test
    void aCapLapsesUnlessItIsRenewed() throws Exception {
        hold(Map.of("spot", 500));
        pass(59_000);
        hold(Map.of("spot", 500));
        pass(59_000);
        assertThat(limits).containsEntry(SPOT, HALF);

        pass(1000);
        assertThat(limits).containsEntry(SPOT, Bandwidth.UNLIMITED);
    }

    @Test
    void aGuestThatStartsAgainIsCappedWithNoNewOrder() throws Exception {
        guests.remove(SPOT);
        assertThat(hold(Map.of("spot", 500)).unmet()).containsEntry("spot", "the spy sees no such guest");

        guests.add(new Guest("spot", 3));
        pass(250);
        assertThat(limits).containsExactly(Map.entry(new Guest("spot", 3), HALF));
    }

    @Test
    void theCapsOfASpyThatWasKilledStandUntilTiercelCouldHaveSpoken() throws Exception {
        hold(Map.of("spot", 500));
        capper = start();
        pass(Capper.GRACE_MILLIS - 1);
        assertThat(limits).containsEntry(SPOT, HALF);

        pass(1);
        assertThat(limits).containsEntry(SPOT, Bandwidth.UNLIMITED);
    }

    @Test
    void aSpyThatIsStoppedLeavesNoCapEvenOfItsLastRun() throws Exception {
        hold(Map.of("spot", 500));
        capper = start();

        capper.release();

        assertThat(hold(Map.of("spot", 500)).result()).isEqualTo(Outcome.Result.REFUSED);
        assertThat(limits).containsEntry(SPOT, Bandwidth.UNLIMITED);
    }

    @Test
    void aLimitThatIsNotTiercelsIsNeverChanged() throws Exception {
        limits.put(SPOT, OPERATORS);

        assertThat(hold(Map.of("spot", 500)).unmet().get("spot")).contains("not Tiercel's");
        pass(120_000);
        capper.release();

        assertThat(written).isEmpty();
    }

    @Test
    void aCapThatWasUndoneIsSetAgainAndOneThatCannotBeLiftedIsTriedAgain() throws Exception {
        hold(Map.of("spot", 500));
        limits.clear();
        hold(Map.of("spot", 500));
        assertThat(limits).containsEntry(SPOT, HALF);

        failing = true;
        assertThat(hold(Map.of()).unmet()).containsExactly(Map.entry("spot", "busy"));
        failing = false;
        pass(2000);
        assertThat(limits).containsEntry(SPOT, Bandwidth.UNLIMITED);
    }

    private Capper start() {
        return new Capper(this, () -> List.copyOf(guests), () -> uptime);
    }

    private Outcome hold(Map<String, Integer> millicores) throws InterruptedException {
        return capper.hold(new Order.Cap(millicores, 60_000));
    }

    private void pass(long millis) throws InterruptedException {
        uptime += millis;
        capper.tick();
    }

    @Override
    public Bandwidth read(Guest guest) {
        return limits.getOrDefault(guest, Bandwidth.UNLIMITED);
    }

    @Override
    public void write(Guest guest, Bandwidth bandwidth) throws IOException {
        if (failing) {
            throw new IOException("busy");
        }
        written.add(guest);
        limits.put(guest, bandwidth);
    }
}
