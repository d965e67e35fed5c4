package org.tiercel.alerts;

import java.util.Set;
import org.tiercel.core.Ids;

/**
 * A receiver of the news of spot servers, and of nothing else.
 *
 * @param projects the ids of those whose servers it hears of; none for all
 */
public record OwnerTarget(Target target, Set<String> projects) {
    boolean takes(String projectId) {
        return projects.isEmpty() || projects.contains(projectId);
    }

    String group() {
        return Ids.of("spot-webhook", target.url());
    }
}
