package org.tiercel.web;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.tiercel.core.spot.BillLine;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Stop;
import org.tiercel.core.spot.Tariff;

/** One flavor, a capped server and one with a bad bid. */
final class FakeSpot implements Spot {
    private static final BigDecimal BID = new BigDecimal("0.077");
    private static final Tariff TARIFF = new Tariff(new BigDecimal("0.076"), new BigDecimal("0.084"), 10);

    final List<Query> queries = new ArrayList<>();
    volatile BigDecimal price = new BigDecimal("0.081");

    @Override
    public List<Price> prices() {
        return List.of(new Price("small", price, FakeService.START, Price.Source.API, TARIFF));
    }

    @Override
    public List<SpotServer> servers() {
        var stop = new Stop(Stop.Stage.SNAPSHOTTING, FakeService.START, price, "render-spot", "i-1", "");
        return List.of(
                new SpotServer(
                        "s-1",
                        "render",
                        "p-1",
                        "small",
                        4,
                        "c1",
                        SpotServer.State.CAPPED,
                        BID,
                        price,
                        price,
                        55.6,
                        55.6,
                        "",
                        stop),
                new SpotServer(
                        "s-2",
                        "typo",
                        "p-2",
                        "secret",
                        1,
                        "c1",
                        SpotServer.State.BAD_BID,
                        null,
                        null,
                        null,
                        100,
                        100,
                        "no",
                        null));
    }

    @Override
    public Price setPrice(String flavor, BigDecimal next) {
        price = next;
        return prices().get(0);
    }

    @Override
    public List<BillLine> bill(Query query) {
        queries.add(query);
        var end = FakeService.START.plusSeconds(1);
        return List.of(new BillLine(
                "p-1", "s-1", "render", "small", FakeService.START, end, 1, 1, null, null, new BigDecimal("1E-10")));
    }
}
