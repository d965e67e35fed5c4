package org.tiercel.simulator.nova;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Templates;

/** What nova-api does with a user's request: check it, note the task, cast it, and forget it. */
public final class ComputeApi {
    private static final List<String> HARD_REBOOT_OVER =
            List.of("rebooting", "reboot_pending", "reboot_started", "rebooting_hard");

    private final World world;
    private final Dice serverIds;
    private final Instances instances;
    private final Actions actions;

    ComputeApi(World world, Dice serverIds) {
        this.world = world;
        this.serverIds = serverIds;
        instances = world.database().instances();
        actions = world.database().actions();
    }

    /** Another project's server is hidden from a plain member. */
    public Instance get(Context context, String id) {
        return instances
                .find(id)
                .filter(instance -> context.isAdmin()
                        || instance.projectId()
                                .equals(requireNonNull(context.user()).projectId()))
                .orElseThrow(() -> new Refusal(404, "Instance " + id + " could not be found."));
    }

    public Instance boot(Context context, String name, @Nullable String host) {
        if (name.isBlank() || name.length() > 255) {
            throw new Refusal(400, "Invalid input for field/attribute name. It must have 1 to 255 characters.");
        }
        if (host != null && !world.database().services().computeHosts().contains(host)) {
            throw new Refusal(400, "Compute host " + host + " could not be found.");
        }
        Instance instance = Instance.requested(serverIds.uuid(), name, requireNonNull(context.user()));
        instances.addBuildRequest(instance);
        ObjectNode values = instance.values()
                .put("admin_password", world.dice().text(12))
                .set("destination", Scheduler.destination(host));
        world.oslo().cast(Conductor.QUEUE, Oslo.request("schedule_and_build_instances", context, values));
        return instance;
    }

    public void stop(Context context, String id) {
        check(placed(context, id), "stop", List.of("active", "error"), List.of());
        begin(context, id, "stop", "powering-off", "stop_instance", Templates.object());
    }

    public void start(Context context, String id) {
        check(placed(context, id), "start", List.of("stopped"), List.of());
        begin(context, id, "start", "powering-on", "start_instance", Templates.object());
    }

    public void reboot(Context context, String id, boolean hard) {
        check(
                unlocked(context, id),
                "reboot",
                hard ? List.of("active", "stopped", "error") : List.of("active"),
                hard ? HARD_REBOOT_OVER : List.of());
        placed(context, id);
        ObjectNode type = Templates.object().put("reboot_type", hard ? "HARD" : "SOFT");
        begin(context, id, "reboot", hard ? "rebooting_hard" : "rebooting", "reboot_instance", type);
    }

    public void delete(Context context, String id) {
        Instance old = unlocked(context, id);
        String host = old.host();
        if (instances.isBuildRequest(id)) {
            forget(id);
        } else if (host == null && !old.vmState().equals("error")) {
            world.notifier().action(context, Notifier.API, "delete.start", old);
            forget(id);
            world.notifier().action(context, Notifier.API, "delete.end", old);
        } else if (host == null || !world.database().services().isComputeUp(host)) {
            deleteLocally(context, id);
        } else if (old.isDoing("deleting")) {
            // Accepted, and nothing is cast.
            instances.save(context, id, Change.task("deleting"));
        } else {
            begin(context, id, "delete", "deleting", "terminate_instance", Templates.object());
        }
    }

    /** Checks nothing, frees nothing and tells no compute. */
    public void resetState(Context context, String id, String vmState) {
        inCell(get(context, id));
        actions.start(context, id, "resetState");
        instances.save(context, id, Change.settle(vmState));
    }

    public void lock(Context context, String id) {
        Instance instance = inCell(get(context, id));
        if (instance.locked()
                && instance.projectId().equals(requireNonNull(context.user()).projectId())) {
            return;
        }
        actions.start(context, id, "lock");
        actions.startStep(context, id, "api_lock", "controller");
        Instance locked = instances.save(context, id, new Change().lock());
        actions.finishStep(context, id, "api_lock", false);
        world.notifier().locked(context, locked);
    }

    public void setMetadata(Context context, String id, Map<String, String> items) {
        var merged = metadataToChange(context, id, "update metadata");
        merged.putAll(items);
        instances.replaceMetadata(context, id, merged, true);
    }

    public void removeMetadata(Context context, String id, String key) {
        if (!instances.metadata(get(context, id).id()).containsKey(key)) {
            throw new Refusal(404, "Metadata item was not found");
        }
        var rest = metadataToChange(context, id, "delete metadata");
        rest.remove(key);
        instances.replaceMetadata(context, id, rest, false);
    }

    private Map<String, String> metadataToChange(Context context, String id, String verb) {
        Instance instance = unlocked(context, id);
        // Any task will do.
        check(
                instance,
                verb,
                List.of("active", "stopped"),
                Stream.ofNullable(instance.taskState()).toList());
        return new HashMap<>(instances.metadata(id));
    }

    /** The guest, if there is one, runs on. */
    private void deleteLocally(Context context, String id) {
        Instance deleting = instances.save(context, id, Change.task("deleting"));
        world.notifier().action(context, Notifier.API, "delete.start", deleting);
        Instance deleted = instances.save(context, id, Change.settle("deleted"));
        forget(id);
        world.notifier().action(context, Notifier.API, "delete.end", deleted);
    }

    private void forget(String id) {
        instances.destroy(id);
        world.database().placement().free(id);
    }

    private void begin(Context context, String id, String action, String task, String method, ObjectNode values) {
        Instance instance = instances.save(context, id, Change.task(task));
        actions.start(context, id, action);
        world.oslo()
                .cast(
                        Compute.queueOf(requireNonNull(instance.host())),
                        Oslo.request(method, context, values.setAll(instance.values())));
    }

    private Instance unlocked(Context context, String id) {
        Instance instance = get(context, id);
        if (instance.locked() && !context.isAdmin()) {
            throw new Refusal(409, "Instance " + id + " is locked");
        }
        return instance;
    }

    private Instance placed(Context context, String id) {
        Instance instance = unlocked(context, id);
        if (instance.host() == null) {
            throw new Refusal(409, "Instance " + id + " is not ready");
        }
        return instance;
    }

    private Instance inCell(Instance instance) {
        if (instances.isBuildRequest(instance.id())) {
            throw new Refusal(500, "Unexpected API Error. <class 'nova.exception.InstanceNotFound'>");
        }
        return instance;
    }

    private static void check(Instance instance, String verb, List<String> vmStates, List<String> tasks) {
        String refused = "Cannot '" + verb + "' instance " + instance.id() + " while it is in ";
        if (!vmStates.contains(instance.vmState())) {
            throw new Refusal(409, refused + "vm_state " + instance.vmState());
        }
        if (instance.taskState() != null && !instance.isDoingOneOf(tasks)) {
            throw new Refusal(409, refused + "task_state " + instance.taskState());
        }
    }
}
