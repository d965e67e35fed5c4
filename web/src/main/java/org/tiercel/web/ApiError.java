package org.tiercel.web;

import org.tiercel.core.Words;

/** Ends a request with this status, and a message for whoever sent it. */
final class ApiError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    ApiError(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }

    /** A caller's own text, fit to be repeated in a message. */
    static String quote(String text) {
        return "'" + Words.printable(Words.shorten(text, 80)) + "'";
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
