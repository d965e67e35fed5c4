package org.tiercel.core.audit;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.Act;

/**
 * One call that mends a resource.
 *
 * @param id what goes into the act's path
 * @param body takes the place of the act's own, where the call depends on what was read
 * @param parentId what goes into the path for {@link Act#PARENT}
 * @param revision Neutron refuses the call unless the resource is still at this one
 */
public record Fix(
        Act act,
        String id,
        @Nullable String body,
        @Nullable String parentId,
        @Nullable Long revision) {
    public Fix(Act act, String id, @Nullable String body) {
        this(act, id, body, null, null);
    }

    public static Fix of(Act act, String id) {
        return new Fix(act, id, null);
    }

    public Fix under(String parent) {
        return new Fix(act, id, body, parent, revision);
    }

    public Fix ifAt(long judged) {
        return new Fix(act, id, body, parentId, judged);
    }

    public boolean hasSameAim(Fix other) {
        return act == other.act && id.equals(other.id);
    }

    /** Takes the two ids as they are to be spelled in it. */
    public String path(String own, String parent) {
        return act.path(own).replace(Act.PARENT, parent);
    }

    /** The exact call, for whoever approves it. */
    public String describe() {
        String sent = body == null ? act.body() : body;
        return act.service() + " " + act.method() + " " + path(id, requireNonNullElse(parentId, ""))
                + (sent == null ? "" : " " + sent);
    }
}
