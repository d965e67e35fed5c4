package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A compute's work on one request, as a list of steps. Each may wait: for the conductor, a lock or the hypervisor. An
 * error from the conductor skips the rest. Like Nova, a job works on the copy of the server that came with the cast.
 */
final class Job {
    @FunctionalInterface
    private interface Step {
        void take(Runnable next);
    }

    private final World world;
    private final Life life;
    private final String host;
    private final Context context;
    private final String method;
    private final Deque<Step> steps = new ArrayDeque<>();
    private final Deque<Step> closing = new ArrayDeque<>();
    private Instance instance;
    private Consumer<RemoteError> recovery = this::raise;
    private @Nullable RemoteError raised;
    private boolean failed;

    /** @param method the name of Nova's handler */
    Job(World world, Life life, String host, Context context, String method, Instance instance) {
        this.world = world;
        this.life = life;
        this.host = host;
        this.context = context;
        this.method = method;
        this.instance = instance;
    }

    Instance instance() {
        return instance;
    }

    Job then(Runnable action) {
        return step(next -> {
            action.run();
            next.run();
        });
    }

    /** Sends the receipt now, and its counterpart when the job ends. */
    Job record() {
        return step(next -> call("InstanceActionEvent.event_start", event(), () -> {
            closing.addFirst(this::finishEvent);
            next.run();
        }));
    }

    /** Waits for a place, and keeps it until the job ends. */
    Job enter(Gate gate) {
        return step(next -> gate.enter(() -> {
            closing.addFirst(after -> {
                gate.leave();
                after.run();
            });
            next.run();
        }));
    }

    Job announce(String event) {
        return then(() -> world.notifier().action(context, Notifier.Publisher.compute(host), event, instance));
    }

    /** Spends some time in the hypervisor, and more if that step is held. */
    Job drive(String hold, int leastMillis, int mostMillis) {
        return step(next -> life.after(
                world.dice().millis(leastMillis, mostMillis),
                () -> world.hypervisors().pass(hold, life, instance.id(), next)));
    }

    /** Changes the job's own copy only. */
    Job assume(Change change) {
        return then(() -> instance = change.applyTo(instance));
    }

    /** @param expected as for {@link Instances#save} */
    Job save(Change change, String... expected) {
        return save(change, () -> List.of(expected));
    }

    Job save(Change change, Supplier<List<String>> expected) {
        return assume(change).step(next -> {
            ObjectNode values = instance.values().set("changes", change.names());
            var tasks = values.arrayNode();
            expected.get().forEach(task -> tasks.add(task.isEmpty() ? null : task));
            call("Instance.save", values.set("expected_task_state", tasks.isEmpty() ? null : tasks), next);
        });
    }

    Job destroy() {
        return step(next -> call("Instance.destroy", instance.values(), next));
    }

    /** From this step on, the handler catches errors. It may add steps, or {@link #raise}. */
    Job catching(Consumer<RemoteError> handler) {
        return then(() -> recovery = handler);
    }

    /** Lets the error out of Nova's handler, which then clears the task state, unless another task has taken over. */
    void raise(RemoteError error) {
        raised = error;
        if (!error.is(RemoteError.UNEXPECTED_TASK, RemoteError.DELETING, RemoteError.NOT_FOUND)) {
            save(Change.task(null));
        }
    }

    /** Takes the first step before it returns, so that receipts leave in the order in which casts came. */
    void run(Runnable whenDone) {
        closing.addLast(next -> {
            if (raised != null) {
                world.notifier().exception(context, Notifier.Publisher.compute(host), method, instance, raised);
            }
            whenDone.run();
        });
        advance();
    }

    private Job step(Step step) {
        steps.addLast(step);
        return this;
    }

    private void advance() {
        (steps.isEmpty() ? closing : steps).removeFirst().take(this::advance);
    }

    private void call(String template, ObjectNode values, Runnable next) {
        life.call(
                Conductor.QUEUE,
                Oslo.request(template, context, values.put("target", host)),
                result -> life.after(world.dice().millis(10, 40), next),
                this::recover);
    }

    /** Only the first error is handled; another one just ends the job. */
    private void recover(RemoteError error) {
        steps.clear();
        if (!failed) {
            failed = true;
            recovery.accept(error);
        }
        advance();
    }

    private ObjectNode event() {
        return instance.values().put("event", "compute_" + method);
    }

    private void finishEvent(Runnable next) {
        ObjectNode values =
                raised == null ? event().putNull("error").putNull("traceback") : event().setAll(raised.values());
        call("InstanceActionEvent.event_finish_with_failure", values, next);
    }
}
