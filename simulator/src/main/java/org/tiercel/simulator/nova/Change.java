package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Templates;

/** The fields that one save of an instance writes. Nova writes no others, whatever its copy of them says. */
final class Change {
    private final ObjectNode fields = Templates.object();

    static Change task(@Nullable String taskState) {
        var change = new Change();
        change.fields.put("task_state", taskState);
        return change;
    }

    /** The state in which a task ends. */
    static Change settle(String vmState) {
        return task(null).vm(vmState);
    }

    /** Reads the changed fields of an Instance on the bus. */
    static Change in(JsonNode instance) {
        var change = new Change();
        for (JsonNode name : instance.path("nova_object.changes")) {
            change.fields.set(name.asText(), instance.path("nova_object.data").path(name.asText()));
        }
        return change;
    }

    Change vm(String vmState) {
        fields.put("vm_state", vmState);
        return this;
    }

    Change power(Power power) {
        fields.put("power_state", power.code());
        return this;
    }

    Change host(@Nullable String host) {
        fields.put("host", host);
        return this;
    }

    Change lock() {
        fields.put("locked", true);
        return this;
    }

    ArrayNode names() {
        ArrayNode names = fields.arrayNode();
        fields.fieldNames().forEachRemaining(names::add);
        return names;
    }

    Instance applyTo(Instance old) {
        return new Instance(
                old.id(),
                old.name(),
                old.userId(),
                old.projectId(),
                old.createdAt(),
                Instant.now(),
                fields.path("vm_state").asText(old.vmState()),
                fields.has("task_state") ? fields.get("task_state").textValue() : old.taskState(),
                Power.of(fields.path("power_state").asInt(old.power().code())),
                fields.has("host") ? fields.get("host").textValue() : old.host(),
                fields.path("locked").asBoolean(old.locked()));
    }
}
