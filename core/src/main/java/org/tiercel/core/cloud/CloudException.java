package org.tiercel.core.cloud;

/** A call that failed. The message is one line, names the service that really failed, and holds no secret. */
public final class CloudException extends Exception {
    private static final long serialVersionUID = 1L;

    /** What can be known of a failed call's effect. */
    public enum Outcome {
        /** It never reached the service's handler: no connection, no token, or told to come back later. */
        NOT_SENT,
        /** The service turned it down, and changed nothing. */
        REFUSED,
        /** It may have had its effect, or may still have it. */
        UNKNOWN
    }

    private final Outcome outcome;

    public CloudException(Outcome outcome, String message) {
        super(message);
        this.outcome = outcome;
    }

    public Outcome outcome() {
        return outcome;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
