package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Event;
import org.tiercel.core.spy.Report;

/** The spies' latest lists of guests, as they pass on their way to Kafka. They only tell a survey where to look. */
public final class GuestLists {
    /** A spy sends its list about once a minute. */
    private static final Duration STALE = Duration.ofMinutes(3);

    private record Listed(Instant at, List<String> serverIds) {}

    private final Map<String, Listed> byHost = new ConcurrentHashMap<>();

    public Outlet<Event> overhearing(Outlet<Event> events) {
        return batch -> {
            events.publish(batch);
            for (Event event : batch) {
                if (event instanceof Event.Spied spied && spied.report() instanceof Report.Beat beat) {
                    var ids = beat.guestIds();
                    if (ids != null) {
                        // An unchanged list is kept, for the census shares its ids and the collector has done with it.
                        byHost.merge(
                                beat.host(),
                                new Listed(spied.at(), ids),
                                (old, news) ->
                                        old.serverIds().equals(ids) ? new Listed(news.at(), old.serverIds()) : news);
                    }
                }
            }
        };
    }

    Map<String, List<String>> current() {
        Instant now = Instant.now();
        byHost.values().removeIf(listed -> Due.after(listed.at(), STALE, now));
        var lists = new HashMap<String, List<String>>();
        byHost.forEach((host, listed) -> lists.put(host, listed.serverIds()));
        return lists;
    }
}
