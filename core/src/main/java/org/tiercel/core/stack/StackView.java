package org.tiercel.core.stack;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stack as it stands.
 *
 * @param id its name
 * @param byHeat whether Heat makes its resources, and Tiercel only coordinates its software
 * @param outputs those that are known yet, as text or JSON
 */
public record StackView(
        String id,
        int revision,
        State state,
        String note,
        boolean byHeat,
        Instant updatedAt,
        List<Resource> resources,
        List<Component> components,
        Map<String, String> outputs) {
    /** The note of one that is left alone, and whose next revision deletes no resource. */
    public static final String HELD =
            "Kafka and ZooKeeper disagree on its revision, as they do when only one is restored";

    public enum State {
        BUILDING,
        STARTING,
        READY,
        DRIFTED,
        FAILED,
        DELETING,
        DELETED
    }

    /** @param id OpenStack's */
    public record Resource(
            String name,
            String type,
            Resource.Stage state,
            @Nullable String id,
            @Nullable String place,
            String note) {
        public enum Stage {
            PENDING,
            CREATING,
            READY,
            DRIFTED,
            FAILED,
            DELETING
        }
    }

    /**
     * @param id the server's name in the template, a dot, and its own
     * @param output the end of what a failed script wrote
     */
    public record Component(
            String id, Component.Stage state, String note, List<Need> needs, List<String> provides, String output) {
        public enum Stage {
            BOOTING,
            WAITING,
            RUNNING,
            DONE,
            FAILED,
            /** What it needs cannot come, since a provider has failed. */
            BLOCKED
        }
    }

    /**
     * @param count how many of the providers it waits for
     * @param ready those that have provided it
     */
    public record Need(String value, int count, List<String> providers, List<String> ready) {}
}
