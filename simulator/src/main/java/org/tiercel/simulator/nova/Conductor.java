package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;

/** Takes a new server from the API to a compute, and writes to the database for the computes. */
final class Conductor extends Service {
    static final String QUEUE = "conductor";

    private final Database database;

    Conductor(World world) {
        super(world, "nova-conductor", "controller", QUEUE);
        database = world.database();
    }

    @Override
    void handle(Life life, Request request) {
        switch (request.method()) {
            case "schedule_and_build_instances" -> schedule(life, request);
            case "object_action", "object_class_action_versions" -> {
                write(request);
                request.answer(null);
            }
            default -> throw request.unknownMethod();
        }
    }

    private void write(Request request) {
        Context context = request.context();
        JsonNode call = request.arguments();
        JsonNode object = call.path("objinst");
        JsonNode data = object.path("nova_object.data");
        JsonNode keywords = call.path("kwargs");
        String id = data.path("uuid").asText(call.at("/args/0").asText());
        String step = call.at("/args/1").asText();
        String type =
                object.path("nova_object.name").asText(call.path("objname").asText());
        switch (type + "." + call.path("objmethod").asText()) {
            case "Instance.save" -> {
                var expected = new ArrayList<String>();
                keywords.path("expected_task_state").forEach(task -> expected.add(task.asText("")));
                database.instances().save(context, id, Change.in(object), expected);
            }
            case "Instance.destroy" -> database.instances().destroy(id);
            case "Service.save" ->
                database.services()
                        .report(
                                id,
                                data.path("binary").asText(),
                                data.path("host").asText());
            case "InstanceActionEvent.event_start" ->
                database.actions()
                        .startStep(context, id, step, keywords.path("host").asText());
            case "InstanceActionEvent.event_finish_with_failure" ->
                database.actions().finishStep(context, id, step, keywords.hasNonNull("exc_val"));
            default -> throw request.unknownMethod();
        }
    }

    private void schedule(Life life, Request request) {
        Context context = request.context();
        Instance instance = Instance.in(request.arguments());
        ObjectNode values = instance.values();
        values.set("destination", request.arguments().findValue("requested_destination"));
        values.set("admin_password", request.arguments().get("admin_password"));
        life.call(
                Scheduler.QUEUE,
                Oslo.request("select_destinations", context, values),
                selection -> life.after(
                        world.dice().millis(40, 90),
                        () -> build(
                                context,
                                instance,
                                selection.path("service_host").asText(),
                                values)),
                error -> bury(context, instance, error));
    }

    private void build(Context context, Instance instance, String target, ObjectNode values) {
        if (!database.instances().moveToCell(instance.id())) {
            database.placement().free(instance.id());
            return;
        }
        world.notifier().update(context, Notifier.CONDUCTOR, instance, instance);
        database.actions().start(context, instance.id(), "create");
        world.oslo()
                .cast(
                        Compute.queueOf(target),
                        Oslo.request("build_and_run_instance", context, values.put("target", target)));
    }

    private void bury(Context context, Instance instance, RemoteError error) {
        if (database.instances().moveToCell(instance.id())) {
            database.actions().start(context, instance.id(), "create");
            database.actions().startStep(context, instance.id(), "conductor_schedule_and_build_instances", host);
            database.actions().finishStep(context, instance.id(), "conductor_schedule_and_build_instances", true);
            Instance failed = database.instances().save(context, instance.id(), Change.settle("error"));
            world.notifier().notScheduled(context, failed, error);
        }
    }
}
