package org.tiercel.simulator.nova;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables behind {@code os-instance-actions}. They outlive a deleted server. */
public final class Actions {
    public record Action(
            String name, String requestId, @Nullable User user, Instant startedAt, List<Step> steps) {}

    /** One of an action's events. */
    public record Step(
            String name,
            String host,
            Instant startedAt,
            @Nullable Instant finishedAt,
            boolean failed) {}

    private final Map<String, List<Action>> byServer = new HashMap<>();

    /** Newest first. */
    public List<Action> of(String serverId) {
        return Collections.unmodifiableList(byServer.getOrDefault(serverId, List.of()));
    }

    /** Forgets the actions of the servers that are gone, and last had one before that time. */
    public void purge(Instant before, Instances instances) {
        byServer.entrySet()
                .removeIf(server -> instances.find(server.getKey()).isEmpty()
                        && server.getValue().get(0).startedAt().isBefore(before));
        instances.forgetMarkers(byServer::containsKey);
    }

    void start(Context context, String serverId, String name) {
        var actions = new ArrayList<>(of(serverId));
        actions.add(0, new Action(name, context.requestId(), context.user(), Instant.now(), new ArrayList<>()));
        byServer.put(serverId, actions);
    }

    /** Gives a server a past, which many may share. */
    void inherit(String serverId, List<Action> past) {
        byServer.put(serverId, past);
    }

    void startStep(Context context, String serverId, String name, String host) {
        action(context, serverId).steps().add(0, new Step(name, host, Instant.now(), null, false));
    }

    void finishStep(Context context, String serverId, String name, boolean failed) {
        action(context, serverId)
                .steps()
                .replaceAll(step -> step.name().equals(name) && step.finishedAt() == null
                        ? new Step(name, step.host(), step.startedAt(), Instant.now(), failed)
                        : step);
    }

    /** A compute that has restarted no longer knows the request's id, and writes to the latest action. */
    private Action action(Context context, String serverId) {
        return of(serverId).stream()
                .filter(action -> context.user() == null || action.requestId().equals(context.requestId()))
                .findFirst()
                .orElseThrow(() -> new RemoteError(
                        "InstanceActionNotFound",
                        "Action for request_id %s on instance %s not found".formatted(context.requestId(), serverId)));
    }
}
