package org.tiercel.web;

import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering;

/** Ends a request with this status, and a message for whoever sent it. */
final class ApiError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    ApiError(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static ApiError of(Steering.Refusal refusal) {
        int status = switch (refusal.why()) {
            case BAD_INPUT -> 400;
            case NOT_FOUND -> 404;
            case WRONG_STATE -> 409;
            case UNAVAILABLE -> 503;
        };
        return new ApiError(status, String.valueOf(refusal.getMessage()));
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
