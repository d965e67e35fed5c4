package org.tiercel.simulator.nova;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.tiercel.core.Words;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Loop;
import org.tiercel.simulator.broker.Router;

/** One cell of Nova: an API, a conductor, a scheduler and computes, all running. Belongs to the loop's thread. */
public final class Deployment {
    private final World world;
    private final ComputeApi api;
    private final Map<String, Service> services = new LinkedHashMap<>();

    public Deployment(Loop loop, Router router, Dice dice, Tuning tuning, int computes) {
        var oslo = new Oslo(router, dice.split());
        var notifier = new Notifier(oslo, dice.split());
        var database = new Database(
                new Instances(notifier), new Actions(), new Services(tuning.serviceDownTime()), new Placement());
        world = new World(loop, router, oslo, notifier, database, new Hypervisors(), tuning, dice.split());
        api = new ComputeApi(world, dice.split());
        services.put("nova-conductor", new Conductor(world));
        services.put("nova-scheduler", new Scheduler(world));
        for (int number = 1; number <= computes; number++) {
            services.put("compute-" + number, new Compute(world, "compute-" + number));
        }
        services.values().forEach(Service::start);
    }

    /** Puts so many running servers on each compute, as if they had been built a day ago. */
    public void populate(int perCompute, User owner) {
        Instant built = Instant.now().minus(Duration.ofDays(1));
        for (String host : database().services().computeHosts()) {
            var allocation = new Placement.Allocation(host, owner.projectId(), owner.id());
            var build = new Actions.Step("compute__do_build_and_run_instance", host, built, built, false);
            var past =
                    List.of(new Actions.Action("create", "req-" + world.dice().uuid(), owner, built, List.of(build)));
            for (int number = 1; number <= perCompute; number++) {
                String id = world.dice().uuid();
                database()
                        .instances()
                        .add(new Instance(
                                id,
                                "old-" + number,
                                owner.id(),
                                owner.projectId(),
                                built,
                                built,
                                "active",
                                null,
                                Power.RUNNING,
                                host,
                                false));
                database().actions().inherit(id, past);
                database().placement().claim(id, allocation);
                hypervisors().startGuest(id, host);
            }
        }
    }

    public ComputeApi api() {
        return api;
    }

    public Database database() {
        return world.database();
    }

    public Hypervisors hypervisors() {
        return world.hypervisors();
    }

    public Tuning tuning() {
        return world.tuning();
    }

    /** @param name {@code nova-conductor}, {@code nova-scheduler} or a compute's host */
    public Service service(String name) {
        Service service = services.get(name);
        if (service == null) {
            throw new IllegalArgumentException("there is no service " + Words.printable(name)
                    + "; there are nova-conductor, nova-scheduler and compute-1 to compute-" + (services.size() - 2));
        }
        return service;
    }
}
