package org.tiercel.core;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How long a compute may work on one step of an operation before the request is called slow.
 *
 * @param samples how many finished requests it rests on
 * @param usualSeconds within which the step usually ends; null while the samples are too few
 * @param learned false where the deadline is the configured one
 */
public record Deadline(
        Operation operation,
        String step,
        int samples,
        @Nullable Double usualSeconds,
        long deadlineSeconds,
        boolean learned) {
    public static final Comparator<Deadline> ORDER =
            Comparator.comparing(Deadline::operation).thenComparing(Deadline::step);
}
