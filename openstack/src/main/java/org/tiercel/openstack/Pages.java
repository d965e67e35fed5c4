package org.tiercel.openstack;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;

/** The place reached in one of Nova's paged lists. */
final class Pages {
    private final String first;
    private final String linksKey;
    private final Set<String> markers = new HashSet<>();
    private @Nullable String next;

    Pages(String first, String linksKey) {
        this.first = first;
        this.linksKey = linksKey;
        next = first;
    }

    boolean hasNext() {
        return next != null;
    }

    String path() {
        return requireNonNull(next);
    }

    void advance(NovaJson page) throws CloudException {
        Optional<String> marker = page.next(linksKey);
        if (marker.isPresent() && !markers.add(marker.get())) {
            throw new CloudException(Outcome.UNKNOWN, "Nova's pages of " + first + " go round in a circle");
        }
        next = marker.map(value -> first + (first.contains("?") ? "&" : "?") + "marker=" + Urls.escape(value))
                .orElse(null);
    }
}
