package org.tiercel.core.audit;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;

/**
 * What is wrong with one resource, by one look at it.
 *
 * @param commands what a person would type to mend it
 * @param details for {@link Finding#details}
 * @param mending null where only a person can mend it
 */
public record Flaw(
        Finding.Reason reason,
        Subject subject,
        String summary,
        String cause,
        String advice,
        List<String> commands,
        List<Evidence> evidence,
        @Nullable String projectId,
        Map<String, String> details,
        @Nullable Mending mending) {}
