package org.tiercel.trials.scale;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.LongAdder;
import org.tiercel.simulator.SimulatedCloud;

/** Takes new servers through a boot, a stop, a start, a reboot and a delete, on the computes with odd numbers. */
final class Users {
    private static final int AT_ONCE = 20;

    private record Server(String id, int step) {}

    final LongAdder requests = new LongAdder();

    private final SimulatedCloud cloud;
    private final int hosts;
    private final Deque<Server> servers = new ArrayDeque<>();
    private int booted;

    Users(SimulatedCloud cloud, int hosts) {
        this.cloud = cloud;
        this.hosts = hosts;
    }

    /** Makes one request, unless the server whose turn it is has not finished its last. */
    void act() {
        if (servers.size() < AT_ONCE) {
            booted++;
            servers.add(new Server(cloud.boot("new-" + booted, "compute-" + (1 + 2 * (booted % (hosts / 2)))), 0));
            requests.increment();
            return;
        }
        Server server = servers.remove();
        if (cloud.describe(server.id()).matches("BUILD|.*/.*")) {
            servers.add(server);
            return;
        }
        requests.increment();
        switch (server.step()) {
            case 0 -> cloud.stop(server.id());
            case 1 -> cloud.start(server.id());
            case 2 -> cloud.reboot(server.id());
            default -> {
                cloud.delete(server.id());
                return;
            }
        }
        servers.add(new Server(server.id(), server.step() + 1));
    }
}
