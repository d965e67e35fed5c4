package org.tiercel.spy.watch;

final class Threads {
    private static final int WAIT_MILLIS = 5000;

    private Threads() {}

    /** Waits a while for a thread that was told to end, and says whether it has. */
    static boolean ended(Thread thread) {
        try {
            if (!thread.equals(Thread.currentThread())) {
                thread.join(WAIT_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }
}
