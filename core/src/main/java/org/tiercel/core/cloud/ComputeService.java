package org.tiercel.core.cloud;

/** A nova-compute in {@code os-services}. */
public record ComputeService(String host, boolean up, boolean disabled, boolean forcedDown, boolean disabledByTiercel) {
    /** Begins the reason that Tiercel gives Nova for disabling a compute. */
    public static final String TIERCELS_REASON = "tiercel: ";

    /** For a compute that Tiercel has not disabled. */
    public ComputeService(String host, boolean up, boolean disabled, boolean forcedDown) {
        this(host, up, disabled, forcedDown, false);
    }

    /** An operator has taken it out of service, so its failure may be planned. */
    public boolean isRetired() {
        return disabled && !disabledByTiercel;
    }
}
