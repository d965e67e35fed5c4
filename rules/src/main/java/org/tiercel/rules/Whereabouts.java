package org.tiercel.rules;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.rules.GuestDetector.Guests;

/** The hosts' lists of guests, by guest. */
final class Whereabouts implements Ledger.Observer<Guests> {
    private final Map<String, List<String>> hosts = new HashMap<>();

    /** Sorted. */
    List<String> of(String serverId) {
        return hosts.getOrDefault(serverId, List.of());
    }

    @Override
    public void changed(String host, @Nullable Guests before, @Nullable Guests after) {
        var gone = new HashSet<String>(before == null ? List.of() : before.serverIds());
        var here = List.of(host);
        for (String id : after == null ? List.<String>of() : after.serverIds()) {
            if (!gone.remove(id)) {
                hosts.merge(
                        id,
                        here,
                        (known, added) -> Stream.concat(known.stream(), added.stream())
                                .sorted()
                                .toList());
            }
        }
        for (String id : gone) {
            hosts.computeIfPresent(
                    id,
                    (same, known) -> known.size() == 1
                            ? null
                            : known.stream()
                                    .filter(other -> !other.equals(host))
                                    .toList());
        }
    }
}
