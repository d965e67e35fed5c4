package org.tiercel.spy.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

/** A listener that keeps what it is told. */
final class Heard implements Consumer<Happening> {
    private final List<Happening> all = new CopyOnWriteArrayList<>();

    @Override
    public void accept(Happening happening) {
        all.add(happening);
    }

    List<Happening> all() {
        return List.copyOf(all);
    }

    List<Watched> of(String layer) {
        return all.stream()
                .filter(Happening.LayerChanged.class::isInstance)
                .map(happening -> ((Happening.LayerChanged) happening).now())
                .filter(watched -> watched.layer().equals(layer))
                .toList();
    }

    List<Condition> conditions(String layer) {
        return of(layer).stream().map(Watched::condition).toList();
    }

    /** Waits until the layer's whole story is this one, and returns its end. */
    Watched story(String layer, Condition... conditions) {
        until(() -> of(layer).size() >= conditions.length);
        assertThat(conditions(layer)).as("%s", all).containsExactly(conditions);
        return of(layer).get(conditions.length - 1);
    }

    static void until(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .until(condition);
    }
}
