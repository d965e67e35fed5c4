package org.tiercel.core;

/** What a finding or a repair is about. */
public record Subject(Type type, String id, String name) {
    public enum Type {
        SERVER,
        SERVICE,
        GUEST,
        HOST,
        SPY,
        BUS,
        CLOUD
    }
}
