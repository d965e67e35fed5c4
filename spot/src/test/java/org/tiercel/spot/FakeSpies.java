package org.tiercel.spot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.tiercel.core.spy.Capping;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;

/** The spies of c1 and c2, which obey at once unless a test says otherwise. */
final class FakeSpies implements Capping {
    final Map<String, String> runs = new HashMap<>(Map.of("c1", "run-1", "c2", "run-1"));
    final Map<String, Map<String, Integer>> held = new HashMap<>();
    final List<Map<String, Integer>> orders = new ArrayList<>();
    Outcome outcome = new Outcome(Outcome.Result.DONE, "", Map.of());

    @Override
    public Optional<Report.Beat> heard(String host) {
        return Optional.ofNullable(runs.get(host))
                .map(run -> new Report.Beat(host, run, 0, 1000, 0, List.of(), "log", 0, List.of(), 0, null));
    }

    @Override
    public CompletableFuture<Outcome> cap(String host, Order.Cap caps, long epoch) {
        orders.add(caps.millicores());
        if (outcome.result() == Outcome.Result.DONE) {
            held.put(host, caps.millicores());
        }
        return CompletableFuture.completedFuture(outcome);
    }
}
