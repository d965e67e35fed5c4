package org.tiercel.stacks.template;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * A template that has been read and checked.
 *
 * @param parts each after those that it waits for
 * @param secrets the values of its hidden parameters
 * @param notes what is allowed in it, and may be a slip
 */
public record Template(
        List<Part> parts, List<Constraint> constraints, ObjectNode outputs, List<String> secrets, List<String> notes) {
    public static final Template EMPTY =
            new Template(List.of(), List.of(), Document.JSON.objectNode(), List.of(), List.of());
}
