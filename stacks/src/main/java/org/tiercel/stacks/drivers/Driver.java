package org.tiercel.stacks.drivers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.stacks.template.Functions;
import org.tiercel.stacks.template.Kind;

/** Makes, reads and removes one kind of resource. No method waits. */
public interface Driver {
    /** An attribute that is true only where the cloud shows that the resource cannot hold data. */
    String NEVER_RAN = "never_ran";

    /**
     * What to make.
     *
     * @param mark goes on the resource, and on no other, so that it can be found if its answer is lost
     * @param properties with every id filled in
     */
    record Order(String mark, String defaultName, ObjectNode properties) {}

    /**
     * A resource as the cloud shows it.
     *
     * @param status OpenStack's word, with its reason where it has failed
     * @param site the hypervisor or the back end
     */
    record Sight(Stage stage, String status, @Nullable String site, ObjectNode attributes) {
        public enum Stage {
            BUSY,
            READY,
            STOPPED,
            FAILED
        }

        /** Whether it was deleted, and the cloud keeps it for a while with all that it holds. */
        public boolean isSetAside() {
            return status.startsWith("SOFT_DELETED");
        }

        static Sight of(boolean ready, String status) {
            return new Sight(ready ? Stage.READY : Stage.BUSY, status, null, JsonNodeFactory.instance.objectNode());
        }
    }

    /** @param sight null where the answer does not show the resource as a read would */
    record Created(String id, @Nullable Sight sight) {}

    /** Makes one call. */
    Created create(Order order) throws CloudException;

    /**
     * The ids of what {@link #create} may have made.
     *
     * @param link its {@link #link}
     */
    List<String> search(String mark, String link) throws CloudException;

    /** For a resource that only joins two others and can bear no mark: its id, which is known beforehand. */
    default String link(Order order) {
        return "";
    }

    /** Why a create now would take over, or undo, what someone else has made. */
    default Optional<String> objection(Order order) throws CloudException {
        return Optional.empty();
    }

    /** Empty where it is gone. */
    Optional<Sight> read(String id) throws CloudException;

    /** True only where it is certainly still being made, by a question that costs the cloud less than a read. */
    default boolean isStillBuilding(String mark, String id) throws CloudException {
        return false;
    }

    /** Gives it its changeable properties. Safe to repeat. */
    default void update(String id, Order order) throws CloudException {}

    /** What an update that the cloud accepted has not done yet. */
    default Optional<String> shortfall(Sight sight, Order order) {
        return Optional.empty();
    }

    /** Whether a new one needs an {@link #update} to be whole. */
    default boolean isBornBare(Order order) {
        return false;
    }

    void delete(String id) throws CloudException;

    /** Deletes one that {@link Sight#isSetAside}. */
    default void purge(String id) throws CloudException {
        delete(id);
    }

    static Driver of(Kind kind, PlainCalls cloud) {
        return switch (kind) {
            case SERVER -> new Servers(cloud);
            case VOLUME -> new Volumes(cloud);
            case ATTACHMENT -> new Links.Attachments(cloud);
            case ROUTER_INTERFACE -> new Links.RouterInterfaces(cloud);
            case FLOATING_IP_ASSOCIATION -> new Links.Associations(cloud);
            case NETWORK, SUBNET, PORT, ROUTER, FLOATING_IP, SECURITY_GROUP -> new NeutronResources(cloud, kind);
        };
    }

    static ObjectNode wrap(String key, JsonNode body) {
        return JsonNodeFactory.instance.objectNode().set(key, body);
    }

    static List<String> ids(List<JsonNode> rows) {
        return rows.stream().map(row -> row.path("id").asText()).toList();
    }

    /** The id in an answer to a create. */
    static String idOf(JsonNode resource) throws CloudException {
        if (!resource.path("id").isTextual()) {
            throw new CloudException(CloudException.Outcome.UNKNOWN, "the answer to a create had no id");
        }
        return resource.get("id").asText();
    }

    /** OpenStack takes only text as a value of metadata. */
    static ObjectNode metadata(Order order) {
        ObjectNode texts = JsonNodeFactory.instance.objectNode();
        order.properties().path("metadata").forEachEntry((key, value) -> texts.put(key, Functions.text(value)));
        return texts;
    }
}
