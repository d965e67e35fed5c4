package org.tiercel.simulator.nova;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The servers. Each begins as a build request, which only the API knows, until the conductor puts it in a cell. */
public final class Instances {
    private final Notifier notifier;
    private final Map<String, Instance> rows = new LinkedHashMap<>();
    private final Set<String> buildRequests = new HashSet<>();

    private final Map<String, Map<String, String>> metadata = new HashMap<>();

    /** Of deleted servers too, which Nova still takes as markers. */
    private final List<String> idsOldestFirst = new ArrayList<>();

    private final Map<String, Integer> places = new HashMap<>();

    Instances(Notifier notifier) {
        this.notifier = notifier;
    }

    public Optional<Instance> find(String id) {
        return Optional.ofNullable(rows.get(id));
    }

    /** Those older than the marker, or all without one. Empty where no server ever had the marker's id. */
    public Optional<Stream<Instance>> newestFirst(@Nullable String marker) {
        int end = marker == null ? idsOldestFirst.size() : places.getOrDefault(marker, -1);
        if (end < 0) {
            return Optional.empty();
        }
        return Optional.of(IntStream.range(0, end)
                .mapToObj(back -> rows.get(idsOldestFirst.get(end - 1 - back)))
                .filter(Objects::nonNull));
    }

    /** Oldest first. */
    Stream<Instance> all() {
        return rows.values().stream();
    }

    void forgetMarkers(Predicate<String> kept) {
        idsOldestFirst.removeIf(id -> !rows.containsKey(id) && !kept.test(id));
        places.clear();
        idsOldestFirst.forEach(id -> places.put(id, places.size()));
    }

    public Map<String, String> metadata(String id) {
        return metadata.getOrDefault(id, Map.of());
    }

    /** @param saved whether the row is saved with it, which moves its time of change */
    void replaceMetadata(Context context, String id, Map<String, String> items, boolean saved) {
        Instance instance = existing(id);
        metadata.put(id, Map.copyOf(items));
        if (saved) {
            save(context, id, new Change());
        } else {
            notifier.update(context, Notifier.SAVER, instance, instance);
        }
    }

    boolean isBuildRequest(String id) {
        return buildRequests.contains(id);
    }

    void add(Instance instance) {
        rows.put(instance.id(), instance);
        places.put(instance.id(), idsOldestFirst.size());
        idsOldestFirst.add(instance.id());
    }

    void addBuildRequest(Instance instance) {
        add(instance);
        buildRequests.add(instance.id());
    }

    /** @return false if the build request has been deleted meanwhile */
    boolean moveToCell(String id) {
        return buildRequests.remove(id);
    }

    Instance save(Context context, String id, Change change) {
        return save(context, id, change, List.of());
    }

    /**
     * Writes the change and announces it.
     *
     * @param expected the task states from which it may be made, the empty string for none; any, if the list is empty
     */
    Instance save(Context context, String id, Change change, List<String> expected) {
        Instance old = existing(id);
        if (!expected.isEmpty() && !expected.contains(requireNonNullElse(old.taskState(), ""))) {
            throw new RemoteError(
                    old.isDoing("deleting") ? RemoteError.DELETING : RemoteError.UNEXPECTED_TASK,
                    "Conflict updating instance %s. Expected: {'task_state': %s}. Actual: {'task_state': %s}"
                            .formatted(id, expected, requireNonNullElse(old.taskState(), "None")));
        }
        Instance saved = change.applyTo(old);
        rows.put(id, saved);
        notifier.update(context, Notifier.SAVER, old, saved);
        return saved;
    }

    void destroy(String id) {
        existing(id);
        rows.remove(id);
        metadata.remove(id);
        buildRequests.remove(id);
    }

    private Instance existing(String id) {
        return find(id).orElseThrow(
                        () -> new RemoteError(RemoteError.NOT_FOUND, "Instance " + id + " could not be found."));
    }
}
