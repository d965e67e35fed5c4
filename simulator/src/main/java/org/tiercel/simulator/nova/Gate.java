package org.tiercel.simulator.nova;

import java.util.ArrayDeque;
import java.util.Deque;

/** A lock or semaphore inside one process: so many pass at a time, first come, first served. */
final class Gate {
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private int free;

    Gate(int places) {
        free = places;
    }

    void enter(Runnable inside) {
        if (free > 0) {
            free--;
            inside.run();
        } else {
            waiting.addLast(inside);
        }
    }

    void leave() {
        if (waiting.isEmpty()) {
            free++;
        } else {
            waiting.removeFirst().run();
        }
    }
}
