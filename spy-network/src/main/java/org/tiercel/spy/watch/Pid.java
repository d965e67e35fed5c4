package org.tiercel.spy.watch;

/** One process of this boot. A number is used again, but never with the same start, in milliseconds after boot. */
record Pid(int number, long start) {
    /** As reports name it. */
    String name(String bootId) {
        return bootId + "/" + number + "/" + start;
    }
}
