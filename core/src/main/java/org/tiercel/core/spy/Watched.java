package org.tiercel.core.spy;

/**
 * One layer of a host, as its spy sees it.
 *
 * @param layer unique on its host, and without a colon; the host's compute service is always {@code nova-compute}
 * @param process tells this incarnation from every other, also across reboots; empty where none has been seen
 * @param detail for a person, such as {@code process 4711 was killed by SIGKILL}
 * @param restartable whether the spy's own settings let Tiercel restart it
 */
public record Watched(String layer, String process, Condition condition, String detail, boolean restartable) {
    public enum Condition {
        RUNNING,
        /** It lives, but its main thread has not been seen to wake up for some seconds. An idle daemon looks the same. */
        STALLED,
        /** It lives, but cannot run: it is stopped, frozen, or has long been in uninterruptible sleep. */
        FROZEN,
        /** It exited on request: with status 0, or by SIGTERM or SIGINT. */
        STOPPED,
        /** It exited in any other way. */
        CRASHED,
        /** It has certainly exited, and nothing tells how. */
        VANISHED,
        /** The spy was told to watch it, and has seen no such process since the host booted. */
        ABSENT;

        public boolean lives() {
            return this == RUNNING || this == STALLED || this == FROZEN;
        }

        /** Whether it has exited, and nothing says that this was planned. */
        public boolean died() {
            return this == CRASHED || this == VANISHED;
        }
    }
}
