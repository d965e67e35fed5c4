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
    final List<Server> changed = new CopyOnWriteArrayList<>();
    volatile int unknown;
    volatile int idle;
    volatile Coverage coverage = Coverage.EVERY_CELL;

    static Server server(String id, String status, String vmState, String task) {
        return new Server(id, id, "p", status, vmState, task, Server.Power.RUNNING, "c1", false, Instant.EPOCH);
    }

    void add(String id, String vmState, String task) {
        servers.add(server(id, "ACTIVE", vmState, task));
    }

    private void note(String call) throws CloudException {
        calls.add(call);
        failAt(call);
    }

    private void failAt(String call) throws CloudException {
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
        for (int number = 0; number < idle; number++) {
            each.accept(server("idle-" + number, "ACTIVE", "active", null));
        }
        failAt("the last page");
        return unknown;
    }

    @Override
    public Coverage cells() {
        return coverage;
    }

    @Override
    public Coverage listChangedServers(Instant since, Consumer<Server> each) throws CloudException {
        note("changes since " + since);
        changed.forEach(each);
        return coverage;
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
