package org.tiercel.drill.score;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.drill.trial.Result;

/**
 * What one plan shows of Tiercel, judged by the drill's own looks at both clouds.
 *
 * @param falseFindings and {@code wrongRepairs} each say why
 * @param mended of the stock cloud's lasting violations
 */
public record Verdict(
        Result stock,
        Result tiercel,
        Detection detection,
        @Nullable Long millisToDetect,
        List<String> falseFindings,
        List<String> wrongRepairs,
        int mended) {
    public enum Detection {
        DETECTED,
        MISSED,
        /** Neither cloud was left with a violation. */
        HARMLESS,
        /** Only the stock cloud was, and Tiercel did nothing to the other: the fault fell differently. */
        UNREPEATED,
        /** The fault did not land on one of the two. */
        NOT_LANDED
    }
}
