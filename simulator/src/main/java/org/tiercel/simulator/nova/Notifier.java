package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.base.Times;

/** Sends each notification in both formats, the unversioned one first, to the topic {@code tiercel}. */
final class Notifier {
    /** Who says so, in each format's spelling. */
    record Publisher(String legacy, String versioned) {
        static Publisher compute(String host) {
            return new Publisher("compute." + host, "nova-compute:" + host);
        }
    }

    /** Whoever writes to the database calls itself a compute, on the controller. */
    static final Publisher SAVER = Publisher.compute("controller");

    static final Publisher API = new Publisher("compute.controller", "nova-api:controller");
    static final Publisher CONDUCTOR = new Publisher("conductor.controller", "nova-conductor:controller");
    static final Publisher SCHEDULER = new Publisher("scheduler.controller", "nova-scheduler:controller");

    private static final String INFO = "tiercel.info";
    private static final String ERROR = "tiercel.error";

    private final Oslo oslo;
    private final Dice dice;

    Notifier(Oslo oslo, Dice dice) {
        this.oslo = oslo;
        this.dice = dice;
        oslo.declare(INFO);
        oslo.declare(ERROR);
    }

    void update(Context context, Publisher publisher, Instance old, Instance saved) {
        // Where there was no task before, Nova repeats the new one.
        ObjectNode values = saved.values()
                .put("old_vm_state", old.vmState())
                .put("old_task_state", old.taskState() == null ? saved.taskState() : old.taskState())
                .put("new_task_state", saved.taskState());
        send(INFO, context, publisher.legacy(), "compute.instance.update", "legacy-update", values);
        send(INFO, context, publisher.versioned(), "instance.update", "update", values);
    }

    /** @param event such as {@code power_off.start} */
    void action(Context context, Publisher publisher, String event, Instance instance) {
        ObjectNode values = instance.values();
        send(INFO, context, publisher.legacy(), "compute.instance." + event, "legacy-action", values);
        String payload = event.startsWith("create.") ? "create" : "action";
        send(INFO, context, publisher.versioned(), "instance." + event, payload, values);
    }

    /** It has no unversioned twin. */
    void locked(Context context, Instance instance) {
        send(INFO, context, API.versioned(), "instance.lock", "action", instance.values());
    }

    void scheduling(Context context, String phase, ObjectNode values) {
        String event = "scheduler.select_destinations." + phase;
        send(INFO, context, SCHEDULER.legacy(), event, "legacy-select-destinations", values);
        send(INFO, context, SCHEDULER.versioned(), event, "select-destinations", values);
    }

    void notScheduled(Context context, Instance instance, RemoteError error) {
        ObjectNode values = instance.values().setAll(error.values());
        send(ERROR, context, "compute_task.controller", "compute_task.build_instances", "legacy-task-error", values);
        send(ERROR, context, CONDUCTOR.versioned(), "compute_task.build_instances.error", "task-error", values);
    }

    /** A compute's handler has raised. */
    void exception(Context context, Publisher publisher, String method, Instance instance, RemoteError error) {
        ObjectNode values = instance.values().setAll(error.values());
        send(ERROR, context, publisher.legacy(), method, "legacy-exception", values);
        send(ERROR, context, publisher.versioned(), "compute.exception", "exception", values);
    }

    private void send(
            String queue, Context context, String publisher, String event, String payload, ObjectNode values) {
        ObjectNode message = Templates.object()
                .put("message_id", dice.uuid())
                .put("publisher_id", publisher)
                .put("event_type", event)
                .put("priority", queue.equals(INFO) ? "INFO" : "ERROR");
        message.set(
                "payload",
                Templates.fill("bus/payloads/" + payload, context.values().setAll(values)));
        message.put("timestamp", Times.NOTIFICATION.of(Instant.now()));
        oslo.cast(queue, message.setAll(context.notificationFields()));
    }
}
