package org.tiercel.core;

/** Where the parts count what they do. */
@FunctionalInterface
public interface Meters {
    Meters NONE = (counter, labels) -> {};

    void count(Counter counter, String... labels);
}
