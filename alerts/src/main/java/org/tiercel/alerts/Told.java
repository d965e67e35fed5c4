package org.tiercel.alerts;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;

/**
 * Decides what one target hears, and remembers it. It is built again at each start, from the whole topic, so a
 * finding whose opening went to a target is also resolved there, whatever became of its severity.
 */
final class Told {
    private static final int MOST_RESOLVED = 10_000;

    private final Target.Route route;
    private final Map<String, Finding> open = new LinkedHashMap<>();
    private final Map<String, Finding> resolved = new LinkedHashMap<>();
    private final Set<String> routed = new HashSet<>();

    Told(Target.Route route) {
        this.route = route;
    }

    /** Takes every change, in order. */
    Optional<Message> news(FindingChange change) {
        Finding finding = change.finding();
        Finding before = open.get(finding.id());
        boolean heard = before != null && routed.contains(finding.id());
        remember(finding);
        if (!heard && !route.takes(finding)) {
            return Optional.empty();
        }
        routed.add(finding.id());
        Finding known = heard ? before : null;
        return Optional.of(
                switch (change.change()) {
                    case OPENED -> Message.opened(finding);
                    case UPDATED ->
                        before != null && !heard
                                ? Message.opened(finding)
                                : new Message(Message.Type.FINDING_UPDATED, change.at(), finding, null, known, null);
                    case RESOLVED ->
                        new Message(Message.Type.FINDING_RESOLVED, change.at(), finding, null, known, null);
                });
    }

    /** What a new target is told of a finding whose last change was this. */
    Optional<Message> stillOpen(FindingChange change) {
        return Optional.of(change.finding())
                .filter(finding -> finding.isOpen() && routed.contains(finding.id()))
                .map(Message::opened);
    }

    List<Message> open() {
        return open.values().stream()
                .filter(finding -> routed.contains(finding.id()))
                .map(Message::opened)
                .toList();
    }

    boolean knows(String findingId) {
        return find(findingId) != null;
    }

    /** Adds the finding and its cause. Empty for a repair whose finding goes elsewhere; in doubt, it is sent. */
    Optional<Message> place(Message message) {
        Finding finding = message.repair() == null ? message.finding() : find(message.findingId());
        if (message.repair() != null && finding != null && !routed.contains(finding.id())) {
            return Optional.empty();
        }
        return Optional.of(new Message(
                message.type(),
                message.timestamp(),
                finding,
                message.repair(),
                message.before(),
                finding == null ? null : root(finding)));
    }

    private @Nullable Finding root(Finding finding) {
        var passed = new HashSet<>(Set.of(finding.id()));
        Finding root = null;
        for (Finding cause = find(finding.causedBy());
                cause != null && passed.add(cause.id());
                cause = find(cause.causedBy())) {
            root = cause;
        }
        return root;
    }

    private @Nullable Finding find(@Nullable String id) {
        return open.containsKey(id) ? open.get(id) : resolved.get(id);
    }

    private void remember(Finding finding) {
        (finding.isOpen() ? resolved : open).remove(finding.id());
        (finding.isOpen() ? open : resolved).put(finding.id(), finding);
        if (resolved.size() > MOST_RESOLVED) {
            String oldest = resolved.keySet().iterator().next();
            resolved.remove(oldest);
            routed.remove(oldest);
        }
    }
}
