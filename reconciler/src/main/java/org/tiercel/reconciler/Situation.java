package org.tiercel.reconciler;

import java.util.List;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.stack.Stacks;

/** What the rest of Tiercel knows. */
public interface Situation {
    /** As they stood at one moment; empty until all the stored ones have been read. */
    Optional<List<Finding>> openFindings();

    /** Whether Tiercel sees the cloud, and its findings are up to date. */
    boolean isWatching();

    /** Why not even an approved repair may start, such as a disk on which its journal could fail half way. */
    default Optional<String> halt() {
        return Optional.empty();
    }

    /** @param id as {@link Layer#id(String, String)} makes it */
    Optional<Layer> layer(String id);

    /** The casts that could be published again. */
    default Casts casts() {
        return Casts.NONE;
    }

    /** Empty until they have been started. */
    default Optional<Stacks> stacks() {
        return Optional.empty();
    }
}
