package org.tiercel.simulator.nova;

import java.util.List;

/** A user, with a project of the same name. */
public record User(String name, String id, String projectId, boolean admin) {
    public List<String> roles() {
        return admin ? List.of("member", "admin", "reader") : List.of("member", "reader");
    }
}
