package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Outcome.Result;

/** Ends the guest of one server: asks first, so that the hypervisor can flush its disks, and then kills. */
record GuestEnder(Proc proc, Exits exits, String host, Duration patience) {
    static final Duration PATIENCE = Duration.ofSeconds(10);

    /** @param known the processes that the spy has for that guest */
    Outcome end(String serverId, List<Pid> known) throws InterruptedException {
        List<Pid> pids = known.stream().filter(pid -> isGuest(pid, serverId)).toList();
        if (pids.isEmpty()) {
            return new Outcome(Result.REFUSED, "the spy sees no such guest");
        }
        for (int signal : new int[] {Libc.SIGTERM, Libc.SIGKILL}) {
            for (Pid pid : pids) {
                if (isGuest(pid, serverId) && !exits.signal(pid, signal)) {
                    return new Outcome(Result.FAILED, "the spy may not signal process " + pid.number());
                }
            }
            if (awaitExits(pids)) {
                return new Outcome(Result.DONE, "ended by " + (signal == Libc.SIGTERM ? "SIGTERM" : "SIGKILL"));
            }
        }
        return new Outcome(Result.FAILED, "its process has not exited");
    }

    /** A process keeps its number and its start when it becomes another program. */
    private boolean isGuest(Pid pid, String serverId) {
        var line = CommandLine.parse(requireNonNullElse(proc.text(pid.number(), "cmdline"), ""));
        return proc.lives(pid) && serverId.equals(GuestTitles.serverId(line, host));
    }

    private boolean awaitExits(List<Pid> pids) throws InterruptedException {
        long deadline = proc.now() + patience.toMillis();
        while (!pids.stream().allMatch(exits::gone)) {
            if (proc.now() >= deadline) {
                return false;
            }
            Thread.sleep(20);
        }
        return true;
    }
}
