package org.tiercel.core.repair;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Silence;

/** An operator's notices of maintenance. Every method may block for a few seconds. */
public interface Silencing {
    /** Those that stand, the soonest to end first. */
    List<Silence> silences() throws Steering.Refusal;

    /**
     * Returns once the detectors will see it before anything that happens later.
     *
     * @param layer null for the whole host
     */
    Silence silence(String host, @Nullable String layer, Duration length, String reason) throws Steering.Refusal;

    Silence end(String silenceId) throws Steering.Refusal;
}
