package org.tiercel.rules;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Layer;

/** Publishes each layer's health when it changes. */
final class Layers {
    private final Ledger ledger;
    private final List<Effect> effects;

    Layers(Ledger ledger, List<Effect> effects) {
        this.ledger = ledger;
        this.effects = effects;
    }

    Layer show(String id, String name, @Nullable String host, Layer.State state, String detail, Instant now) {
        Layer old = ledger.layers.get(id);
        Instant since = old != null && old.state() == state ? Patience.earlier(old.since(), now) : now;
        var layer = new Layer(id, name, host, state, detail, since);
        if (!layer.equals(old)) {
            ledger.layers.put(id, layer);
            effects.add(new Effect.ShowLayer(id, layer));
        }
        return layer;
    }

    void show(String name, String host, Layer.State state, String detail, Instant now) {
        show(Layer.id(name, host), name, host, state, detail, now);
    }

    boolean isDown(String id) {
        return ledger.layers
                .find(id)
                .filter(layer -> layer.state() == Layer.State.DOWN)
                .isPresent();
    }

    void forget(String id) {
        ledger.layers.remove(id);
        effects.add(new Effect.ShowLayer(id, null));
    }
}
