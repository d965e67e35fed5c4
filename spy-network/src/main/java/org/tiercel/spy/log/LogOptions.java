package org.tiercel.spy.log;

/** @param maxSize in bytes */
public record LogOptions(Mode mode, long maxSize) {
    public static final LogOptions DEFAULT = new LogOptions(Mode.PESSIMISTIC, 64 << 20);

    public enum Mode {
        /** A happening is synced to the disk before it is sent. */
        PESSIMISTIC,
        /** It is only written: it outlives a crash of the spy, and perhaps not a loss of power. */
        OPTIMISTIC
    }
}
