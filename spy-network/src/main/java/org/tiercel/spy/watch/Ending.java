package org.tiercel.spy.watch;

import java.util.List;
import org.tiercel.core.spy.Watched.Condition;

/** How a process ended, from its status as {@code wait} would give it. */
record Ending(Pid pid, int status) {
    static final int UNKNOWN = -1;

    private static final int SIGINT = 2;
    private static final int SIGTERM = 15;
    private static final int WRAPPED = 128;
    private static final List<String> SIGNALS = List.of(
            "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
            "TERM");

    Condition condition() {
        if (status == UNKNOWN) {
            return Condition.VANISHED;
        }
        // Shells, init wrappers and Java pass a fatal signal on as 128 plus its number.
        int cause = signal() == 0 ? code() - WRAPPED : signal();
        return status == 0 || cause == SIGTERM || cause == SIGINT ? Condition.STOPPED : Condition.CRASHED;
    }

    String detail() {
        String how;
        if (status == UNKNOWN) {
            how = "exited, and nothing tells how";
        } else if (signal() == 0) {
            how = "exited with status " + code();
        } else if (signal() <= SIGNALS.size()) {
            how = "was killed by SIG" + SIGNALS.get(signal() - 1);
        } else {
            how = "was killed by signal " + signal();
        }
        return "process " + pid.number() + " " + how;
    }

    private int signal() {
        return status & 0x7f;
    }

    private int code() {
        return (status >> 8) & 0xff;
    }
}
