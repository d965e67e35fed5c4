package org.tiercel.simulator.nova;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.base.Times;

/** One nova-compute. It writes to the database through the conductor, even to say that it lives. */
final class Compute extends Service {
    static final String BINARY = "nova-compute";

    private @Nullable ComputeManager manager;
    private int reports;

    Compute(World world, String host) {
        super(world, BINARY, host, queueOf(host));
    }

    static String queueOf(String host) {
        return "compute." + host;
    }

    /** It sees to what was interrupted, a server at a time, before it reads the casts that have waited for it. */
    @Override
    void prepare(Life life, Runnable listen) {
        var started = new ComputeManager(world, life, host);
        manager = started;
        List<Job> jobs = world.database()
                .instances()
                .all()
                .filter(instance -> host.equals(instance.host()) || isBoundHere(instance))
                .flatMap(instance -> started.resume(instance).stream())
                .toList();
        runInTurn(jobs.iterator(), listen);
    }

    @Override
    void handle(Life life, Request request) {
        ComputeManager current = requireNonNull(manager);
        Context context = request.context();
        JsonNode arguments = request.arguments();
        Job job = switch (request.method()) {
            case "build_and_run_instance" -> current.build(context, Instance.in(arguments));
            case "stop_instance" -> current.stop(context, Instance.in(arguments));
            case "start_instance" -> current.start(context, Instance.in(arguments));
            case "reboot_instance" ->
                current.reboot(
                        context,
                        Instance.in(arguments),
                        arguments.path("reboot_type").asText().equals("HARD"));
            case "terminate_instance" -> current.terminate(context, Instance.in(arguments));
            default -> throw request.unknownMethod();
        };
        job.run(() -> request.answer(null));
    }

    @Override
    void report(Life life, Runnable done) {
        ObjectNode values = Templates.object()
                .put("id", id)
                .put("host", host)
                .put("report_count", ++reports)
                .put("updated_at", Times.OBJECT.of(Instant.now()));
        life.call(
                Conductor.QUEUE,
                Oslo.request("Service.save", Context.ofService(world.dice()), values),
                result -> done.run(),
                error -> done.run());
    }

    /** A build that has an allocation here, and no host yet. */
    private boolean isBoundHere(Instance instance) {
        return instance.vmState().equals("building")
                && !world.database().instances().isBuildRequest(instance.id())
                && world.database()
                        .placement()
                        .of(instance.id())
                        .filter(allocation -> allocation.host().equals(host))
                        .isPresent();
    }

    private static void runInTurn(Iterator<Job> jobs, Runnable afterwards) {
        if (jobs.hasNext()) {
            jobs.next().run(() -> runInTurn(jobs, afterwards));
        } else {
            afterwards.run();
        }
    }
}
