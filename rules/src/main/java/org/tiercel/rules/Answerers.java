package org.tiercel.rules;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;

/**
 * The services that answered their last ping, by bus. They are gathered once for a round of judging: when a broker
 * stalls, every compute on it asks for them.
 */
final class Answerers {
    private final Ledger ledger;
    private @Nullable Map<String, List<Probing>> byBus;

    Answerers(Ledger ledger) {
        this.ledger = ledger;
    }

    List<Probing> on(String bus) {
        if (byBus == null) {
            byBus = ledger.probes.values().stream()
                    .filter(probing -> probing.last().outcome() == Event.Probe.Outcome.ANSWERED)
                    .collect(Collectors.groupingBy(probing -> probing.last().bus()));
        }
        return byBus.getOrDefault(bus, List.of());
    }
}
