package org.tiercel.simulator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.oslo.Broker;
import org.tiercel.simulator.api.HttpCall;
import org.tiercel.simulator.api.HttpFront;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Loop;
import org.tiercel.simulator.broker.Bounds;
import org.tiercel.simulator.broker.MemoryBroker;
import org.tiercel.simulator.broker.Router;
import org.tiercel.simulator.nova.Context;
import org.tiercel.simulator.nova.Deployment;
import org.tiercel.simulator.nova.Hypervisors;
import org.tiercel.simulator.nova.Instance;
import org.tiercel.simulator.nova.Placement;
import org.tiercel.simulator.nova.Tuning;
import org.tiercel.simulator.nova.User;

/**
 * A Nova cloud in this process, with a bus and HTTP APIs that Tiercel cannot tell from real ones. It builds, stops,
 * starts, reboots and deletes servers, and fails as Nova does. Faults are named as in the lab.
 *
 * <p>Ids and latencies come from the seed: the same boots, in the same order, give the same servers. Time is real. Any
 * thread may call it.
 */
public final class SimulatedCloud implements AutoCloseable {
    private final Loop loop;
    private final Router router = new Router(InstantSource.system());
    private final MemoryBroker broker;
    private final Deployment nova;
    private final HttpFront http;
    private final Dice requests;

    private SimulatedCloud(Loop loop, Dice dice, int computes, Tuning tuning) throws IOException {
        this.loop = loop;
        broker = new MemoryBroker(loop, router, Bounds.TIERCELS);
        nova = loop.call(() -> new Deployment(loop, router, dice.split(), tuning, computes));
        http = new HttpFront(loop, nova, dice.split());
        requests = dice.split();
    }

    /** With Nova's default settings. The hosts are {@code compute-1} and so on; all are up when it returns. */
    public static SimulatedCloud start(long seed, int computes) {
        return start(seed, computes, Tuning.NOVA);
    }

    public static SimulatedCloud start(long seed, int computes, Tuning tuning) {
        if (computes < 1) {
            throw new IllegalArgumentException("a cloud needs at least 1 compute, not " + computes);
        }
        var loop = new Loop();
        try {
            return new SimulatedCloud(loop, new Dice(seed), computes, tuning);
        } catch (IOException e) {
            loop.close();
            throw new UncheckedIOException("the simulated cloud cannot listen on loopback", e);
        }
    }

    public Broker broker() {
        return broker;
    }

    /** The OS_* variables of the administrator. */
    public Map<String, String> environment() {
        return http.keystone().environment(http.keystone().admin());
    }

    /** The OS_* variables of {@code demo}, a plain member of another project. */
    public Map<String, String> environmentAsDemo() {
        return http.keystone().environment(http.keystone().demo());
    }

    /** Puts so many running servers on each compute at once, with no message and no action. */
    public void populate(int perCompute) {
        loop.run(() -> nova.populate(perCompute, http.keystone().demo()));
    }

    // What a user asks. These act as the owner, pass by HTTP and its log, and throw a Refusal where Nova would refuse.

    /**
     * Returns the new server's id at once.
     *
     * @param host null to let the scheduler choose
     */
    public String boot(String name, @Nullable String host) {
        return loop.call(() -> nova.api().boot(asDemo(), name, host).id());
    }

    /** @param project one of {@link #projects} */
    public String boot(String name, @Nullable String host, String project) {
        User owner = requireNonNull(http.keystone().members().get(project), project);
        return loop.call(() -> nova.api().boot(as(owner), name, host).id());
    }

    /** The names of the projects other than admin and demo. */
    public List<String> projects() {
        return List.copyOf(http.keystone().members().keySet());
    }

    /** As an operator would: deletes the server if it is still there, after a reset if a delete of it is stuck. */
    public void discard(String serverId) {
        loop.run(() -> nova.database().instances().find(serverId).ifPresent(instance -> {
            User admin = http.keystone().admin();
            if ("deleting".equals(instance.taskState())) {
                nova.api().resetState(as(admin), serverId, "error");
            }
            nova.api().delete(as(admin), serverId);
        }));
    }

    /** Forgets the deleted servers whose last action is older than this. */
    public void purgeHistory(Duration age) {
        loop.run(() -> nova.database()
                .actions()
                .purge(Instant.now().minus(age), nova.database().instances()));
    }

    public void stop(String serverId) {
        loop.run(() -> nova.api().stop(asOwner(serverId), serverId));
    }

    /** Starts a server; {@link #startService} starts a process. */
    public void start(String serverId) {
        loop.run(() -> nova.api().start(asOwner(serverId), serverId));
    }

    /** As its owner, who leaves its other keys as they are. */
    public void setMetadata(String serverId, Map<String, String> items) {
        loop.run(() -> nova.api().setMetadata(asOwner(serverId), serverId, items));
    }

    /** Softly. */
    public void reboot(String serverId) {
        loop.run(() -> nova.api().reboot(asOwner(serverId), serverId, false));
    }

    public void delete(String serverId) {
        loop.run(() -> nova.api().delete(asOwner(serverId), serverId));
    }

    // Faults. A service is nova-conductor, nova-scheduler or a compute's host.

    /** Makes messages vanish on their way to {@code conductor}, {@code scheduler} or {@code compute.HOST}. */
    public void unbind(String queue) {
        loop.run(() -> router.unbind(queue, queue));
    }

    public void bind(String queue) {
        loop.run(() -> router.bind(queue, queue));
    }

    /** Crashes the process. A compute's guests run on. */
    public void kill(String service) {
        loop.run(() -> nova.service(service).kill());
    }

    /** A compute first finishes what its crash interrupted, and only then reads its queue. */
    public void startService(String service) {
        loop.run(() -> nova.service(service).start());
    }

    /** Makes it stop responding. It stays connected, and holds the messages that come meanwhile. */
    public void freeze(String service) {
        loop.run(() -> nova.service(service).freeze());
    }

    public void thaw(String service) {
        loop.run(() -> nova.service(service).thaw());
    }

    /** Makes requests wait in the hypervisor, at spawn, spawned, destroy, power-off, power-on or reboot. */
    public void hold(String step) {
        loop.run(() -> nova.hypervisors().hold(step));
    }

    /** The servers whose requests wait at the step now. */
    public List<String> held(String step) {
        return loop.call(() -> nova.hypervisors().held(step));
    }

    public void release(String step) {
        loop.run(() -> nova.hypervisors().release(step));
    }

    /** From now on, gives this answer to every GET whose path and query hold the text. */
    public void misanswer(String text, int status, String json) {
        http.misanswer(text, status, json);
    }

    /** From now on, a page of servers takes so long for each server on it. */
    public void slowListings(Duration perServer) {
        http.slowListings(perServer);
    }

    /** Leaves an allocation on the host for a server that does not exist, and returns that server's id. */
    public String leakAllocation(String host) {
        return loop.call(() -> {
            String id = requests.requestId().substring("req-".length());
            var owner = http.keystone().demo();
            nova.database().placement().claim(id, new Placement.Allocation(host, owner.projectId(), owner.id()));
            return id;
        });
    }

    // The truth.

    /** The host of each guest that really runs, by its server's id. */
    public Map<String, String> guests() {
        return loop.call(() -> nova.hypervisors().guests());
    }

    /** Tells of each guest that runs, and then of each that starts or ends. It replaces any earlier watcher. */
    public void watchGuests(Hypervisors.Watcher watcher) {
        loop.run(() -> nova.hypervisors().watch(watcher));
    }

    /** Such as {@code ACTIVE/powering-off}; {@code DELETED} where there is no such server. */
    public String describe(String serverId) {
        return loop.call(() -> nova.database()
                .instances()
                .find(serverId)
                .map(Instance::describe)
                .orElse("DELETED"));
    }

    public boolean hasAllocation(String serverId) {
        return loop.call(() -> nova.database().placement().of(serverId).isPresent());
    }

    /** As {@code os-services} would say. */
    public boolean isUp(String computeHost) {
        return loop.call(() -> nova.database().services().isComputeUp(computeHost));
    }

    /** Every HTTP call to Nova or Placement that was meant to change something, oldest first. */
    public List<HttpCall> mutations() {
        return http.changes();
    }

    /** How many HTTP calls of any kind it has had. */
    public int calls() {
        return http.calls();
    }

    private Context asDemo() {
        return as(http.keystone().demo());
    }

    private Context asOwner(String serverId) {
        return as(nova.database()
                .instances()
                .find(serverId)
                .flatMap(instance -> http.keystone().ofProject(instance.projectId()))
                .orElse(http.keystone().demo()));
    }

    private Context as(User user) {
        return new Context(requests.requestId(), user, requests.token());
    }

    @Override
    public void close() {
        try {
            broker.cutConnections();
        } catch (IllegalStateException alreadyClosed) {
            // Nothing is connected any more.
        } finally {
            http.close();
            loop.close();
        }
    }
}
