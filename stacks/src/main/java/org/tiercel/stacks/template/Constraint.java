package org.tiercel.stacks.template;

import java.util.List;

/**
 * Resources that stand together, or apart.
 *
 * @param level {@code host}, {@code zone}, {@code aggregate}, or that and a colon and the key that the aggregates must have
 */
public record Constraint(
        String name, boolean together, String level, boolean soft, List<String> members, String where) {
    public String describe() {
        String some = members.size() > 6
                ? String.join(", ", members.subList(0, 5)) + " and " + (members.size() - 5) + " more"
                : String.join(", ", members);
        return "%s (%s): %s %s by %s".formatted(name, where, some, together ? "together" : "apart", level);
    }
}
