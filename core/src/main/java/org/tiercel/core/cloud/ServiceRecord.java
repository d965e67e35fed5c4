package org.tiercel.core.cloud;

/**
 * A compute, with what is needed to change it.
 *
 * @param disabledReason empty where there is none
 */
public record ServiceRecord(String id, ComputeService compute, String disabledReason) {
    /** Whether it bears the mark of {@link Act#FORCE_DOWN_AND_DISABLE}. */
    public boolean isMarkedFenced() {
        return compute.disabled() && disabledReason.equals(Act.FENCED);
    }
}
