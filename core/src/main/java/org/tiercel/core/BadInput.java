package org.tiercel.core;

/** A file, setting or argument that cannot be used. The message names the place and the cause, and no secret. */
public final class BadInput extends Exception {
    private static final long serialVersionUID = 1L;

    public BadInput(String message) {
        super(message);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
