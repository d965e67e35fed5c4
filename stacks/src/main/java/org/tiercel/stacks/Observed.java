package org.tiercel.stacks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.curator.framework.CuratorFramework;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.stacks.drivers.Driver;
import org.tiercel.stacks.software.Progress;
import org.tiercel.stacks.software.StartUp;
import org.tiercel.stacks.template.SoftwareGraph;

/** What has been made for each stack, and what its software has said. */
final class Observed {
    private final Fence fence;
    private final Shelf<Made> resources;
    private final Shelf<Progress> software;
    private final Shelf<Tally.Count> counts;

    Observed(CuratorFramework zookeeper, Vault vault) {
        fence = new Fence(zookeeper);
        resources = new Shelf<>(zookeeper, "/stacks/resources", Made.class, vault, fence);
        software = new Shelf<>(zookeeper, "/stacks/software", Progress.class, vault, fence);
        counts = new Shelf<>(zookeeper, "/stacks/revisions", Tally.Count.class, vault, fence);
    }

    Shelf<Tally.Count> counts() {
        return counts;
    }

    boolean isLoaded() {
        return resources.isLoaded() && software.isLoaded() && counts.isLoaded();
    }

    void load(long epoch) throws Exception {
        fence.claim(epoch);
        resources.load();
        software.load();
        counts.load();
    }

    List<Made> of(String stack) {
        return List.copyOf(resources.under(stack + ":").values());
    }

    /** The making of that resource which the revision wants. */
    Optional<Made> of(Revision revision, String resource) {
        return Optional.ofNullable(revision.marks().get(resource))
                .flatMap(mark -> resources.get(revision.stack() + ":" + mark));
    }

    Made put(String stack, Made made) throws IOException {
        resources.put(stack + ":" + made.mark(), made);
        return made;
    }

    void remove(String stack, Made made) throws IOException {
        resources.put(stack + ":" + made.mark(), null);
    }

    /** @param component as {@code server.name} */
    Optional<Progress> progress(Revision revision, String component) {
        return software.get(key(revision, component));
    }

    void put(Revision revision, String component, Progress progress) throws IOException {
        software.put(key(revision, component), progress);
    }

    /** Drops the values of servers that the revision no longer has. */
    void tidy(Revision revision) throws IOException {
        var marks = Set.copyOf(revision.marks().values());
        for (String key : software.under(revision.stack() + ":").keySet()) {
            if (!marks.contains(key.split(":", -1)[1])) {
                software.put(key, null);
            }
        }
    }

    /** By the server's mark, so that one that is replaced starts afresh. */
    private static String key(Revision revision, String component) {
        String server = SoftwareGraph.serverOf(component);
        return revision.stack() + ":" + revision.mark(server) + ":" + component.substring(server.length() + 1);
    }

    /** An id or an attribute of a resource that is ready. */
    JsonNode value(Revision revision, String resource, @Nullable String attribute) throws BadInput {
        Made made = of(revision, resource).orElse(null);
        if (made == null || made.stage() != Made.Stage.READY || made.sight() == null) {
            throw new BadInput("needs " + resource + ", which is not there.");
        }
        return attribute == null
                ? TextNode.valueOf(made.id())
                : made.sight().attributes().path(attribute);
    }

    StartUp startUp(Revision revision, Instant now) {
        return new StartUp(
                new SoftwareGraph(revision.template().parts()),
                id -> progress(revision, id),
                server -> of(revision, server)
                        .map(made -> new StartUp.Server(
                                made.stage() == Made.Stage.READY ? made.sentAt() : null, death(made)))
                        .orElse(new StartUp.Server(null, null)),
                now);
    }

    private static @Nullable String death(Made server) {
        if (server.stage() == Made.Stage.STILLBORN) {
            return "its server could not be built";
        }
        var sight = server.sight();
        if (sight == null) {
            return server.isMissing() ? "its server is gone" : null;
        }
        return sight.stage() == Driver.Sight.Stage.FAILED || sight.stage() == Driver.Sight.Stage.STOPPED
                ? "its server is " + sight.status()
                : null;
    }
}
