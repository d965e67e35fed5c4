package org.tiercel.simulator.base;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The ways in which OpenStack writes a time. All are in UTC. */
public enum Times {
    OBJECT("yyyy-MM-dd'T'HH:mm:ss'Z'"),
    CONTEXT("yyyy-MM-dd'T'HH:mm:ss.SSSSSS"),
    NOTIFICATION("yyyy-MM-dd HH:mm:ss.SSSSSS"),
    LEGACY_PAYLOAD("yyyy-MM-dd HH:mm:ss'+00:00'"),
    /** The database keeps whole seconds. */
    ROW("yyyy-MM-dd'T'HH:mm:ss'.000000'"),
    TOKEN("yyyy-MM-dd'T'HH:mm:ss'.000000Z'");

    private final DateTimeFormatter format;

    Times(String pattern) {
        format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
    }

    public String of(Instant instant) {
        return format.format(instant);
    }
}
