package org.tiercel.spy.watch;

import java.io.IOException;

/**
 * What {@code /proc/PID/stat} says.
 *
 * @param stack where its stack begins, which its forks share; 0 if the reader may not inspect the process
 * @param thread whether the number is that of a thread, which /proc answers for but does not list
 * @param status as {@code wait} would give it; meaningful only for a zombie that the reader may inspect
 */
record Stat(
        Pid pid, char state, int parent, int session, long flags, int threads, long stack, boolean thread, int status) {
    private static final long EXITING = 0x4;
    private static final long FORKED_WITHOUT_EXEC = 0x40;
    private static final long KERNEL_THREAD = 0x200000;
    private static final int MILLIS_PER_TICK = 10;
    private static final int LAST_FIELD = 52;

    static Stat parse(int number, String line) throws IOException {
        // The second field is a name of the process's own choosing, brackets and spaces included.
        int at = line.lastIndexOf(')') + 2;
        int[] starts = new int[LAST_FIELD + 2];
        for (int field = 3; field <= LAST_FIELD; field++) {
            if (at < 2 || at >= line.length()) {
                throw new IOException("the stat file of process " + number + " is cut short");
            }
            starts[field] = at;
            while (at < line.length() && line.charAt(at) > ' ') {
                at++;
            }
            starts[field + 1] = ++at;
        }
        try {
            return new Stat(
                    new Pid(number, field(line, starts, 22) * MILLIS_PER_TICK),
                    line.charAt(starts[3]),
                    (int) field(line, starts, 4),
                    (int) field(line, starts, 6),
                    field(line, starts, 9),
                    (int) field(line, starts, 20),
                    field(line, starts, 28),
                    field(line, starts, 38) == -1,
                    (int) field(line, starts, LAST_FIELD));
        } catch (NumberFormatException e) {
            throw new IOException("the stat file of process " + number + " is malformed", e);
        }
    }

    private static long field(String line, int[] starts, int field) {
        return Long.parseLong(line, starts[field], starts[field + 1] - 1, 10);
    }

    boolean zombie() {
        return state == 'Z' || state == 'X';
    }

    /** A zombie with other threads is a process whose main thread alone has left. */
    boolean exited() {
        return zombie() && threads <= 1;
    }

    /** Whether it has exited or is about to. */
    boolean dying() {
        return zombie() ? threads <= 1 || status != 0 : (flags & EXITING) != 0;
    }

    boolean forked() {
        return (flags & FORKED_WITHOUT_EXEC) != 0;
    }

    boolean kernel() {
        return (flags & KERNEL_THREAD) != 0;
    }
}
