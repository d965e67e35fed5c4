package org.tiercel.spy.watch;

import java.util.Map;
import java.util.Set;

/**
 * A process at the top of its family, which could be a layer's.
 *
 * @param discovered whether it is a service that this spy takes unasked
 * @param fits by the layer of each watch that it answers to
 */
record Candidate(Tenant tenant, boolean discovered, Map<String, Fit> fits, Set<Pid> workers) {
    Pid pid() {
        return tenant.pid();
    }
}
