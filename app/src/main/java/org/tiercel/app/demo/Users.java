package org.tiercel.app.demo;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.SimulatedCloud;

/** Ordinary requests, from several projects, on a bounded number of servers. */
final class Users {
    private static final int SERVERS = 24;
    private static final List<String> ROLES = List.of("api", "cache", "queue", "worker", "proxy");

    private final SimulatedCloud cloud;
    private final Random random;
    private final Deque<String> servers = new ArrayDeque<>();
    private int booted;

    Users(SimulatedCloud cloud, long seed) {
        this.cloud = cloud;
        random = new Random(seed);
    }

    /** Makes one request. The servers take turns, so each has long finished its last. */
    void act() {
        if (servers.size() < SERVERS) {
            servers.addLast(boot(null));
            return;
        }
        String id = servers.removeFirst();
        String state = cloud.describe(id);
        int choice = random.nextInt(3);
        if (state.equals("SHUTOFF")) {
            cloud.start(id);
        } else if (state.equals("ERROR") || (state.equals("ACTIVE") && choice == 0)) {
            cloud.delete(id);
            return;
        } else if (state.equals("ACTIVE") && choice == 1) {
            cloud.stop(id);
        } else if (state.equals("ACTIVE")) {
            cloud.reboot(id);
        }
        servers.addLast(id);
    }

    /** @param host null for any of the computes that the faults leave alone */
    String boot(@Nullable String host) {
        var projects = cloud.projects();
        int spared = Fleet.COMPUTES - Mishaps.COMPUTES;
        booted++;
        return cloud.boot(
                ROLES.get(random.nextInt(ROLES.size())) + "-" + booted,
                host != null ? host : "compute-" + (Mishaps.COMPUTES + 1 + booted % spared),
                projects.get(booted % projects.size()));
    }
}
