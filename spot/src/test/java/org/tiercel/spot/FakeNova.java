package org.tiercel.spot;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.tiercel.bus.Json;
import org.tiercel.core.cloud.CloudException;

/** Servers in Nova's own shape, and a list of the changes that were asked for. */
final class FakeNova implements Nova {
    final Map<String, ObjectNode> rows = new LinkedHashMap<>();
    final Map<String, Instant> actedAt = new HashMap<>();
    final Map<String, String> imagesByName = new HashMap<>();
    final List<String> changes = new ArrayList<>();
    final Set<String> lostHosts = new HashSet<>();
    final Set<String> unreadable = new HashSet<>();
    final Set<String> unchanged = new HashSet<>();
    Runnable whileSurveying = () -> {};
    int reads;
    String imageStatus = "active";

    /** Null for just now. */
    Instant imageChangedAt;

    boolean down;
    boolean computesFail;

    /** Fails the next snapshot or stop. One of unknown outcome has its effect if {@link #effective}. */
    CloudException.Outcome failure;

    boolean effective;

    private final InstantSource clock;

    FakeNova(InstantSource clock) {
        this.clock = clock;
    }

    ObjectNode boot(String id, String host) {
        ObjectNode row = Json.MAPPER
                .createObjectNode()
                .put("id", id)
                .put("name", id)
                .put("tenant_id", "p-1")
                .put("OS-EXT-SRV-ATTR:host", host);
        row.putObject("flavor").put("original_name", "small").put("vcpus", 2);
        row.putObject("metadata");
        row.putObject("image");
        rows.put(id, row);
        power(id, true);
        return row;
    }

    void power(String id, boolean on) {
        rows.get(id).put("OS-EXT-STS:vm_state", on ? "active" : "stopped").put("OS-EXT-STS:power_state", on ? 1 : 4);
        actedAt.put(id, clock.instant());
    }

    ObjectNode metadata(String id) {
        return rows.get(id).withObjectProperty("metadata");
    }

    private void answer() throws CloudException {
        if (down) {
            throw new CloudException(CloudException.Outcome.NOT_SENT, "Nova is away");
        }
    }

    @Override
    public void list(Instant since, Consumer<Listed> each) throws CloudException {
        answer();
        if (since == null) {
            whileSurveying.run();
        }
        // As Nova's does, a listing of changes misses a key that was taken away.
        rows.values().stream()
                .map(Listed::of)
                .filter(server -> !unreadable.contains(server.id())
                        && (since == null || (server.hasBid() && !unchanged.contains(server.id()))))
                .forEach(each);
    }

    @Override
    public Set<String> lostHosts() throws CloudException {
        answer();
        if (computesFail) {
            throw new CloudException(CloudException.Outcome.UNKNOWN, "the list of computes fails");
        }
        return Set.copyOf(lostHosts);
    }

    @Override
    public Listed read(String id) throws CloudException {
        answer();
        reads++;
        if (unreadable.contains(id)) {
            throw new CloudException(CloudException.Outcome.UNKNOWN, "its cell is down");
        }
        return rows.containsKey(id) ? Listed.of(rows.get(id)) : Listed.deleted(id);
    }

    @Override
    public boolean isUntouchedSince(String id, Instant time) throws CloudException {
        answer();
        return actedAt.get(id).isBefore(time.plusSeconds(1));
    }

    @Override
    public void setMetadata(String id, Map<String, String> items) throws CloudException {
        answer();
        changes.add("metadata " + id);
        items.forEach(metadata(id)::put);
    }

    @Override
    public void removeMetadata(String id, String key) throws CloudException {
        answer();
        changes.add("metadata " + id);
        metadata(id).remove(key);
    }

    @Override
    public String snapshot(Listed server, String imageName) throws CloudException {
        change("snapshot " + server.id(), () -> imagesByName.put(imageName, "image-" + server.id()));
        return "image-" + server.id();
    }

    @Override
    public void stop(String id) throws CloudException {
        change("stop " + id, () -> power(id, false));
    }

    private void change(String call, Runnable effect) throws CloudException {
        answer();
        changes.add(call);
        var outcome = failure;
        failure = null;
        if (outcome == null || effective) {
            effect.run();
        }
        if (outcome != null) {
            throw new CloudException(outcome, "Nova says no");
        }
    }

    @Override
    public Optional<String> findSnapshot(Listed server, String imageName) {
        return Optional.ofNullable(imagesByName.get(imageName));
    }

    @Override
    public Optional<Image> image(String imageId) {
        return Optional.ofNullable(imageStatus)
                .map(status -> new Image(status, imageChangedAt == null ? clock.instant() : imageChangedAt));
    }
}
