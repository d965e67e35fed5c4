package org.tiercel.simulator.nova;

import java.util.Arrays;

/** A guest's state, with Nova's number and name for it. */
public enum Power {
    PENDING(0),
    RUNNING(1),
    SHUTDOWN(4);

    private final int code;

    Power(int code) {
        this.code = code;
    }

    int code() {
        return code;
    }

    static Power of(int code) {
        return Arrays.stream(values())
                .filter(power -> power.code == code)
                .findFirst()
                .orElse(PENDING);
    }
}
