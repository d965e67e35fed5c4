package org.tiercel.core;

/** What a finding or a repair is about. */
public record Subject(Type type, String id, String name) {
    public enum Type {
        SERVER,
        VOLUME,
        VOLUME_SNAPSHOT,
        ATTACHMENT,
        IMAGE,
        PORT,
        FLOATING_IP,
        ALLOCATION,
        MIGRATION,
        SETTING,

        SERVICE,
        GUEST,
        HOST,
        SPY,
        BUS,
        CLOUD,
        STACK
    }

    /** Its name, and its id where that is another. */
    public String label() {
        return name.equals(id) ? id : name + " (" + id + ")";
    }
}
