package org.tiercel.oslo;

import java.io.IOException;

/** A broker was reached, and turned down the user name or password. */
public final class LoginRefusedException extends IOException {
    private static final long serialVersionUID = 1L;

    public LoginRefusedException(String message) {
        super(message);
    }
}
