package org.tiercel.rules;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;

/**
 * A failed layer, to be reported once the brake has had its turn and its requests are known.
 *
 * @param layers those above it, which it took with it
 * @param owner the service whose requests it took with it
 */
record Trouble(Subject subject, Explanation why, List<Subject> layers, ServiceId owner) {
    static final int AFFECTED_SHOWN = 100;

    /** The first few: a finding must stay small enough for a webhook and a znode. */
    static List<Subject> shown(Stream<Subject> affected) {
        return affected.limit(AFFECTED_SHOWN).toList();
    }

    /** Requests come first, since a repair looks at them. */
    List<Subject> affected(Map<ServiceId, List<Subject>> waiting) {
        return shown(Stream.concat(waiting.getOrDefault(owner, List.of()).stream(), layers.stream()));
    }
}
