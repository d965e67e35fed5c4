package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a layer's main process, and outlasts it.
 *
 * @param program the service's name, if it is one of OpenStack's
 * @param fingerprint a hash of its command line
 * @param host that its settings name, if they were needed and could be read
 * @param stack see {@link Stat#stack}
 */
record Tenant(
        Pid pid,
        String program,
        boolean service,
        int fingerprint,
        @Nullable String host,
        int session,
        long stack,
        boolean forked,
        Supervisor supervisor) {
    Tenant {
        requireNonNull(pid);
        requireNonNull(program);
        requireNonNull(supervisor);
    }

    boolean compute() {
        return service && program.equals(Services.COMPUTE);
    }

    /** Whether this is a copy of the other that never became another program. */
    boolean forkOf(Tenant other) {
        return forked && stack == other.stack && program.equals(other.program) && pid.start() >= other.pid.start();
    }
}
