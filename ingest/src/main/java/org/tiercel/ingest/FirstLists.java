package org.tiercel.ingest;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.core.spy.Report;

/** Whether a relay that has just begun has had each spy's list of guests. Until then a guest may run unknown to it. */
final class FirstLists {
    private static final Duration TO_HEAR_ALL = Duration.ofSeconds(5);

    /** A spy that lives sends its list once a minute. */
    private static final Duration TO_LIST_ALL = Duration.ofSeconds(65);

    private final Map<String, Boolean> listed = new ConcurrentHashMap<>();
    private volatile boolean complete;

    void hear(Report report) {
        if (!complete && report instanceof Report.Beat beat) {
            listed.merge(beat.host(), beat.guestIds() != null || beat.guests() == 0, Boolean::logicalOr);
        }
    }

    boolean areComplete(Duration listenedFor) {
        if (!complete
                && listenedFor.compareTo(TO_HEAR_ALL) >= 0
                && (listenedFor.compareTo(TO_LIST_ALL) >= 0 || !listed.containsValue(false))) {
            complete = true;
            listed.clear();
        }
        return complete;
    }
}
