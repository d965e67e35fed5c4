package org.tiercel.simulator.nova;

import java.util.LinkedHashMap;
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
