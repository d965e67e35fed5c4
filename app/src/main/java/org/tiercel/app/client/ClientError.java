package org.tiercel.app.client;

import org.tiercel.app.Exit;

/** Ends a command with one line and an exit status. */
final class ClientError extends Exception {
    private static final long serialVersionUID = 1L;

    enum Why {
        WRONG_USE,
        NOT_FOUND,
        UNREACHABLE
    }

    private final Why why;

    ClientError(Why why, String message) {
        super(message);
        this.why = why;
    }

    Why why() {
        return why;
    }

    int exitStatus() {
        return why == Why.UNREACHABLE ? Exit.UNREACHABLE : Exit.BAD_INPUT;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
