package org.tiercel.core;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A request that has reached no compute and no conductor, as its finding's details tell of it.
 *
 * @param host the server's
 * @param unrecorded null where Nova has recorded an action for it
 */
public record Untouched(String host, @Nullable Unrecorded unrecorded) {
    private static final String HOST = "untouched_on";
    private static final String LAST_ACTION = "last_action";
    private static final String ASKED_AT = "asked_at";

    /** @param lastAction the request id of the server's latest action, which is an earlier request's */
    public record Unrecorded(String lastAction, Instant askedAt) {}

    public static Optional<Untouched> of(Finding finding) {
        var details = finding.details();
        String lastAction = details.get(LAST_ACTION);
        var unrecorded = lastAction == null
                ? null
                : new Unrecorded(lastAction, Instant.parse(requireNonNull(details.get(ASKED_AT))));
        return Optional.ofNullable(details.get(HOST)).map(host -> new Untouched(host, unrecorded));
    }

    public Map<String, String> details() {
        var details = new TreeMap<>(Map.of(HOST, host));
        if (unrecorded != null) {
            details.put(LAST_ACTION, unrecorded.lastAction());
            details.put(ASKED_AT, unrecorded.askedAt().toString());
        }
        return details;
    }
}
