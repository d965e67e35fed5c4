package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spy.Watched.Condition;

/** Tells whether one living process can run, from how its main thread changes between looks. */
final class Pulse {
    record Reading(Condition condition, String detail) {}

    private static final long STOPPED_MILLIS = 900;
    private static final long STALLED_MILLIS = 3000;
    /** An idle oslo.messaging server sleeps for up to five seconds at a time. */
    private static final long IDLE_MILLIS = 6000;

    private static final long UNINTERRUPTIBLE_MILLIS = 5000;
    private static final String STATE = "\nState:\t";
    private static final String SWITCHES = "\nvoluntary_ctxt_switches:\t";
    private static final Pattern COUNT = Pattern.compile("\\d{1,18}");

    private final Machine machine;
    private final Pid pid;
    private final boolean mayStall;
    private final Reading running;
    private long switches = -1;
    private long quietSince;
    private long idleAt;
    private boolean sure;

    /** @param mayStall whether its main thread is an event loop with timers */
    Pulse(Machine machine, Pid pid, boolean mayStall) {
        this.machine = machine;
        this.pid = pid;
        this.mayStall = mayStall;
        running = running(pid);
    }

    static Reading running(Pid pid) {
        return new Reading(Condition.RUNNING, "process " + pid.number() + " runs");
    }

    /** Null while it cannot tell. */
    @Nullable
    Reading take() {
        String status = machine.proc().text(pid.number(), "status");
        String states = status == null ? "" : field(status, STATE);
        String counted = status == null ? "" : field(status, SWITCHES);
        if (states.isEmpty() || !COUNT.matcher(counted).matches()) {
            return null;
        }
        long count = Long.parseLong(counted);
        char state = states.charAt(0);
        long now = machine.proc().now();
        // Every stop and every new sleep is a switch, so a process under strace is never quiet for long.
        if (count != switches) {
            sure = switches >= 0;
            switches = count;
            quietSince = now;
        }
        long quiet = now - quietSince;
        if (state == 'Z' || state == 'X') {
            return null;
        }
        if (quiet >= STOPPED_MILLIS) {
            if (state == 'T' || state == 't') {
                return reading(Condition.FROZEN, state == 'T' ? "is stopped by a signal" : "is stopped by a debugger");
            }
            if (state != 'R' && inFrozenGroup()) {
                return reading(Condition.FROZEN, "is in a frozen control group");
            }
        }
        if (state == 'D' && quiet >= UNINTERRUPTIBLE_MILLIS) {
            return reading(Condition.FROZEN, "has long been in uninterruptible sleep");
        }
        if (mayStall && stalled(state, quiet, now)) {
            return reading(Condition.STALLED, "lives, but its main thread does not wake");
        }
        // What an earlier run of the spy said stands until the process has moved or has been watched for long enough.
        return sure || quiet >= IDLE_MILLIS ? running : null;
    }

    /** Empty unless its line is there and whole. */
    private static String field(String status, String name) {
        int at = status.indexOf(name);
        int end = at < 0 ? -1 : status.indexOf('\n', at + 1);
        return end < 0 ? "" : status.substring(at + name.length(), end);
    }

    private boolean stalled(char state, long quiet, long now) {
        if (quiet < STOPPED_MILLIS || (state == 'S' && mayAwaitEvents())) {
            idleAt = now;
        }
        // One look is not enough: it may catch an idle loop just as it wakes.
        return quiet >= IDLE_MILLIS || (quiet >= STALLED_MILLIS && now - idleAt >= STOPPED_MILLIS);
    }

    /** The kernel names the function that a thread sleeps in, or says 0 if it will not. */
    private boolean mayAwaitEvents() {
        String place = machine.proc().text(pid.number(), "wchan");
        return place == null || place.equals("0") || place.contains("poll");
    }

    private Reading reading(Condition condition, String what) {
        return new Reading(condition, "process " + pid.number() + " " + what);
    }

    private boolean inFrozenGroup() {
        String groups = requireNonNullElse(machine.proc().text(pid.number(), "cgroup"), "");
        String first = group(groups, ":freezer:");
        String second = group("\n" + groups, "\n0::");
        return (first != null && says("/freezer" + first + "/freezer.state", "FROZEN"))
                || (second != null && says(unified() + second + "/cgroup.events", "frozen 1"));
    }

    private String unified() {
        return machine.cgroups().resolve("unified").toFile().exists() ? "/unified" : "";
    }

    /** Null for the root, which cannot be frozen. */
    private static @Nullable String group(String groups, String marker) {
        int at = groups.indexOf(marker);
        int end = at < 0 ? -1 : groups.indexOf('\n', at + 1);
        return end > at + marker.length() + 1 ? groups.substring(at + marker.length(), end) : null;
    }

    private boolean says(String file, String text) {
        String content = Proc.read(machine.cgroups() + file);
        return content != null && content.contains(text);
    }
}
