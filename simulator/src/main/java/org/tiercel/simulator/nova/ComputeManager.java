package org.tiercel.simulator.nova;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one run of nova-compute does for each of the five operations, step for step as in Nova's source. */
final class ComputeManager {
    private static final String NO_TASK = "";

    private final World world;
    private final Life life;
    private final String host;
    private final Hypervisors hypervisors;
    private final Gate builds;
    private final Map<String, Gate> locks = new HashMap<>();

    ComputeManager(World world, Life life, String host) {
        this.world = world;
        this.life = life;
        this.host = host;
        hypervisors = world.hypervisors();
        builds = new Gate(world.tuning().maxConcurrentBuilds());
    }

    /** The receipt comes only after both waits: until then a build looks like a lost cast. */
    Job build(Context context, Instance instance) {
        Job job = job(context, "_do_build_and_run_instance", instance);
        Runnable freeAllocation = () -> world.database().placement().free(instance.id());
        return job.enter(lock(instance))
                .enter(builds)
                .record()
                .catching(error -> freeAllocation.run())
                .save(Change.settle("building"), "scheduling", NO_TASK)
                .catching(error -> {
                    freeAllocation.run();
                    if (!error.is(RemoteError.NOT_FOUND, RemoteError.DELETING)) {
                        job.save(Change.settle("error").host(null));
                    }
                })
                .announce("create.start")
                .save(new Change().host(host))
                .save(Change.task("networking").vm("building"), NO_TASK)
                .save(Change.task("block_device_mapping").vm("building"))
                .save(Change.task("spawning").vm("building"), "block_device_mapping")
                .drive("spawn", 400, 1200)
                .then(() -> hypervisors.startGuest(instance.id(), host))
                .drive("spawned", 10, 40)
                .save(Change.settle("active").power(Power.RUNNING), "spawning")
                .announce("create.end");
    }

    /** The guest is stopped first: if the task has been reset meanwhile, the database never learns of it. */
    Job stop(Context context, Instance instance) {
        var expected = new ArrayList<>(List.of("powering-off"));
        return job(context, "stop_instance", instance)
                .record()
                .enter(lock(instance))
                .then(() -> {
                    if (hypervisors.power(instance.id()) != Power.RUNNING) {
                        expected.add(NO_TASK);
                    }
                })
                .announce("power_off.start")
                .drive("power-off", 20, 150)
                .then(() -> hypervisors.stopGuest(instance.id()))
                .save(Change.settle("stopped").power(Power.SHUTDOWN), () -> expected)
                .announce("power_off.end");
    }

    Job start(Context context, Instance instance) {
        return job(context, "start_instance", instance)
                .record()
                .announce("power_on.start")
                .drive("power-on", 200, 600)
                .then(() -> hypervisors.startGuest(instance.id(), host))
                .save(Change.settle("active").power(Power.RUNNING), "powering-on")
                .announce("power_on.end");
    }

    Job reboot(Context context, Instance instance, boolean hard) {
        String pending = hard ? "reboot_pending_hard" : "reboot_pending";
        String started = hard ? "reboot_started_hard" : "reboot_started";
        return job(context, "reboot_instance", instance)
                .record()
                .enter(lock(instance))
                .assume(Change.task(pending))
                .announce("reboot.start")
                .save(Change.task(pending), () -> hard ? Instance.HARD_REBOOT : Instance.SOFT_REBOOT)
                .save(Change.task(started), pending)
                .then(() -> hypervisors.stopGuest(instance.id()))
                .drive("reboot", 200, 600)
                .then(() -> hypervisors.startGuest(instance.id(), host))
                .save(Change.settle("active").power(Power.RUNNING))
                .announce("reboot.end");
    }

    Job terminate(Context context, Instance instance) {
        return delete(job(context, "terminate_instance", instance).record().enter(lock(instance)));
    }

    /**
     * What a compute that starts does about a server that it finds in mid-task. It leaves a reboot that it never began.
     */
    Optional<Job> resume(Instance instance) {
        Context context = Context.ofService(world.dice());
        Job job = job(context, "init_host", instance);
        boolean running = hypervisors.power(instance.id()) == Power.RUNNING;
        if (instance.vmState().equals("error") && !instance.isDoing("deleting")) {
            return Optional.empty();
        }
        if (instance.vmState().equals("building")) {
            return Optional.of(job.save(Change.settle("error")));
        }
        return Optional.ofNullable(
                switch (requireNonNullElse(instance.taskState(), NO_TASK)) {
                    case "deleting" -> delete(job);
                    case "powering-off" -> stop(context, instance);
                    case "powering-on" -> start(context, instance);
                    case "reboot_pending", "reboot_pending_hard" -> rebootAgain(job, context, running);
                    case "reboot_started", "reboot_started_hard" ->
                        running ? job.save(Change.settle("active")) : rebootAgain(job, context, false);
                    default -> null;
                });
    }

    /** A guest that does not run cannot be asked to reboot itself. */
    private Job rebootAgain(Job job, Context context, boolean running) {
        Instance instance = job.instance();
        boolean wasSoft = instance.isDoingOneOf(Instance.SOFT_REBOOT);
        if (wasSoft && !running) {
            world.database().instances().save(context, instance.id(), Change.task("reboot_pending_hard"));
        }
        return reboot(context, instance, !wasSoft || !running);
    }

    private Job delete(Job job) {
        String id = job.instance().id();
        return job.catching(error -> {
                    if (!error.is(RemoteError.NOT_FOUND)) {
                        job.save(new Change().vm("error")).raise(error);
                    }
                })
                .announce("delete.start")
                .announce("shutdown.start")
                .drive("destroy", 200, 500)
                .then(() -> hypervisors.stopGuest(id))
                .announce("shutdown.end")
                .save(Change.settle("deleted").power(Power.PENDING))
                .then(() -> world.database().placement().free(id))
                .destroy()
                .then(() -> locks.remove(id))
                .announce("delete.end");
    }

    private Job job(Context context, String method, Instance instance) {
        return new Job(world, life, host, context, method, instance);
    }

    private Gate lock(Instance instance) {
        return locks.computeIfAbsent(instance.id(), id -> new Gate(1));
    }
}
