package org.tiercel.core;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;

/** What the service knows now. No method blocks. */
public interface Overview {
    /** Open and recently resolved, in no order. */
    Collection<Finding> findings();

    Collection<Layer> layers();

    /** Of the steps that have been timed, in no order. */
    Collection<Deadline> deadlines();

    /** One for each server of the request; empty for a request that is unknown or forgotten. */
    List<RequestTrace> request(String requestId);

    /** Running and recently ended, in no order. */
    Collection<RequestTrace> traces();

    Revisions revisions();

    /** Empty where Keystone will not say. Each call gives a future of its own, which never fails. */
    CompletableFuture<Optional<String>> projectName(String projectId);

    Status status();

    /** Each differs once its things have changed. */
    record Revisions(long findings, long layers, long traces) {}

    /**
     * @param ready whether a fault that happened now would be seen
     * @param waitingFor why it is not ready, a line for each cause
     * @param leader whether this process holds the reconciler's lease
     * @param modes by kind of repair
     * @param node this process, among the members
     */
    record Status(
            String version,
            String cloud,
            Instant startedAt,
            boolean ready,
            List<String> waitingFor,
            boolean leader,
            Map<RepairKind, RepairMode> modes,
            String node,
            List<Member> members) {}
}
