package org.tiercel.stacks.drivers;

import static org.tiercel.openstack.PlainCalls.escape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.openstack.PlainCalls.Api;
import org.tiercel.stacks.template.Kind;

/** A volume's mark is in its metadata. */
record Volumes(PlainCalls cloud) implements Driver {
    private static final String MARK = "tiercel-mark";

    @Override
    public Driver.Created create(Driver.Order order) throws CloudException {
        ObjectNode volume =
                changeable(order).put("size", order.properties().path("size").asInt());
        volume.setAll(order.properties().deepCopy().retain("availability_zone", "volume_type", "snapshot_id"));
        if (order.properties().has("image")) {
            volume.set("imageRef", order.properties().get("image"));
        }
        JsonNode answer = cloud.send(Api.BLOCK_STORAGE, "POST", "/volumes", Driver.wrap("volume", volume));
        return new Driver.Created(Driver.idOf(answer.path("volume")), null);
    }

    private static ObjectNode changeable(Driver.Order order) {
        return order.properties()
                .deepCopy()
                .retain("description")
                .put("name", order.properties().path("name").asText(order.defaultName()))
                .set("metadata", Driver.metadata(order).put(MARK, order.mark()));
    }

    /** A clone inherits its source's metadata. */
    @Override
    public List<String> search(String mark, String link) throws CloudException {
        String filter = JsonNodeFactory.instance.objectNode().put(MARK, mark).toString();
        return Driver.ids(
                cloud.list(Api.BLOCK_STORAGE, "/volumes/detail?metadata=" + escape(filter), "volumes").stream()
                        .filter(volume ->
                                volume.path("metadata").path(MARK).asText().equals(mark)
                                        && !volume.hasNonNull("source_volid"))
                        .toList());
    }

    @Override
    public Optional<Driver.Sight> read(String id) throws CloudException {
        return cloud.find(Api.BLOCK_STORAGE, "/volumes/" + escape(id))
                .map(answer -> answer.withObjectProperty("volume"))
                .map(volume -> {
                    String status = volume.path("status").asText();
                    var stage = status.startsWith("error")
                            ? Driver.Sight.Stage.FAILED
                            : status.matches("available|in-use") ? Driver.Sight.Stage.READY : Driver.Sight.Stage.BUSY;
                    String pool = volume.path("os-vol-host-attr:host").textValue();
                    return new Driver.Sight(
                            stage,
                            status,
                            pool == null ? null : pool.replaceFirst("#.*", ""),
                            volume.retain(Kind.VOLUME.attributes())
                                    .put(
                                            NEVER_RAN,
                                            status.equals("creating") || (status.equals("error") && pool == null)));
                });
    }

    @Override
    public void update(String id, Driver.Order order) throws CloudException {
        JsonNode volume = cloud.send(
                        Api.BLOCK_STORAGE, "PUT", "/volumes/" + escape(id), Driver.wrap("volume", changeable(order)))
                .path("volume");
        int size = order.properties().path("size").asInt();
        if (size > volume.path("size").asInt()
                && !volume.path("status").asText().equals("extending")) {
            cloud.send(
                    Api.BLOCK_STORAGE,
                    "POST",
                    "/volumes/" + escape(id) + "/action",
                    Driver.wrap(
                            "os-extend", JsonNodeFactory.instance.objectNode().put("new_size", size)));
        }
    }

    @Override
    public Optional<String> shortfall(Driver.Sight sight, Driver.Order order) {
        int size = sight.attributes().path("size").asInt();
        return size < order.properties().path("size").asInt()
                ? Optional.of("it has not grown from " + size + " GB. Cinder's messages say why.")
                : Optional.empty();
    }

    @Override
    public void delete(String id) throws CloudException {
        cloud.send(Api.BLOCK_STORAGE, "DELETE", "/volumes/" + escape(id), null);
    }
}
