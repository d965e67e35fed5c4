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
    private final boolean loginRefused;

    public CloudException(Outcome outcome, String message) {
        this(outcome, message, false);
    }

    private CloudException(Outcome outcome, String message, boolean loginRefused) {
        super(message);
        this.outcome = outcome;
        this.loginRefused = loginRefused;
    }

    /** The credentials give no usable token, so the call was not sent, and waiting will not help. */
    public static CloudException refusedLogin(String message) {
        return new CloudException(Outcome.NOT_SENT, message, true);
    }

    public boolean isLoginRefused() {
        return loginRefused;
    }

    public Outcome outcome() {
        return outcome;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
