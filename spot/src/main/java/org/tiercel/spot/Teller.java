package org.tiercel.spot;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Stop;
import org.tiercel.core.spot.Tariff;

/** Keeps the cap and the price in each spot server's metadata, and takes them out again when its bid goes. */
final class Teller {
    static final String CAP = Resident.HINT + "cap";
    static final String PRICE = Resident.HINT + "price";
    static final String SNAPSHOT = Resident.HINT + "snapshot";

    private static final Duration AFTER_WRITE = Duration.ofSeconds(1);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(15);

    private final Nova nova;
    private final Roster roster;
    private final Book book;
    private final InstantSource clock;
    private final Map<String, Instant> notBefore = new HashMap<>();
    private final Map<String, String> troubles = new ConcurrentHashMap<>();

    Teller(Nova nova, Roster roster, Book book, InstantSource clock) {
        this.nova = nova;
        this.roster = roster;
        this.book = book;
        this.clock = clock;
    }

    static boolean hasLeftovers(Listed server) {
        return !leftovers(server).isEmpty();
    }

    private static List<String> leftovers(Listed server) {
        return List.of(CAP, PRICE, SNAPSHOT).stream()
                .filter(server.hints()::containsKey)
                .toList();
    }

    /** Why its metadata is out of date; otherwise empty. */
    String trouble(String serverId) {
        return troubles.getOrDefault(serverId, "");
    }

    void round() {
        List<Sighting> sightings = roster.all();
        notBefore.values().removeIf(clock.instant()::isAfter);
        troubles.keySet()
                .retainAll(sightings.stream().map(seen -> seen.server().id()).collect(Collectors.toSet()));
        for (Sighting seen : sightings) {
            String id = seen.server().id();
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            try {
                if (seen.isSure() && seen.server().takesMetadata() && !notBefore.containsKey(id)) {
                    tell(seen);
                    troubles.remove(id);
                }
            } catch (CloudException e) {
                troubles.put(id, "its metadata could not be written: " + e.getMessage());
                notBefore.put(id, clock.instant().plus(AFTER_FAILURE));
                roster.stir(id);
            }
        }
    }

    private void tell(Sighting seen) throws CloudException {
        Listed server = seen.server();
        if (seen.bid().amount() == null) {
            for (String key : leftovers(server)) {
                nova.removeMetadata(server.id(), key);
                wrote(server);
            }
            return;
        }
        var items = book.told(server.id()).map(this::items).orElse(Map.of());
        if (!server.hints().entrySet().containsAll(items.entrySet())) {
            nova.setMetadata(server.id(), items);
            wrote(server);
        }
    }

    private void wrote(Listed server) {
        notBefore.put(server.id(), clock.instant().plus(AFTER_WRITE));
        roster.stir(server.id());
    }

    private Map<String, String> items(SpotServer server) {
        var items = new HashMap<String, String>();
        if (server.price() != null && server.bid() != null) {
            items.put(CAP, Tariff.percent(server.cap()));
            items.put(PRICE, server.price().toPlainString());
            book.stop(server.id())
                    .filter(stop -> stop.stage() == Stop.Stage.STOPPED)
                    .map(Stop::imageId)
                    .ifPresent(image -> items.put(SNAPSHOT, image));
        }
        return items;
    }
}
