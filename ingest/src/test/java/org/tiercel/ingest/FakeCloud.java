package org.tiercel.ingest;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;

final class FakeCloud implements Cloud {
    final List<Server> servers = new CopyOnWriteArrayList<>();
    final List<ComputeService> computes = new CopyOnWriteArrayList<>();
    final List<String> calls = new CopyOnWriteArrayList<>();
    volatile Predicate<String> fails = call -> false;
    volatile int unknown;

    void add(String id, String vmState, String task) {
        servers.add(new Server(id, id, "p", "ACTIVE", vmState, task, Server.Power.RUNNING, "c1", false, Instant.EPOCH));
    }

    private void note(String call) throws CloudException {
        calls.add(call);
        if (fails.test(call)) {
            throw new CloudException(CloudException.Outcome.UNKNOWN, "Nova failed " + call);
        }
    }

    @Override
    public Optional<Snapshot> inspect(String id) throws CloudException {
        note("inspect " + id);
        return servers.stream()
                .filter(server -> server.id().equals(id))
                .findFirst()
                .map(server -> new Snapshot(server, null));
    }

    @Override
    public int listServers(Consumer<Server> each) throws CloudException {
        note("servers");
        servers.forEach(each);
        return unknown;
    }

    @Override
    public List<ComputeService> computes() throws CloudException {
        note("computes");
        return List.copyOf(computes);
    }

    @Override
    public Optional<ComputeService> compute(String host) throws CloudException {
        note("compute " + host);
        return computes.stream().filter(compute -> compute.host().equals(host)).findFirst();
    }

    @Override
    public boolean hasAllocation(String id) {
        throw new AssertionError("ingest has no use for Placement");
    }

    @Override
    public Optional<String> send(Act act, String id) {
        throw new AssertionError("ingest must change nothing");
    }
}
