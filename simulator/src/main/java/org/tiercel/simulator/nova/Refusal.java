package org.tiercel.simulator.nova;

/** A request that the cloud turns down, with the HTTP status and the words that the real one uses. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public Refusal(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
