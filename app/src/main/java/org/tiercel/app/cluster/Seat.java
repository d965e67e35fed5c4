package org.tiercel.app.cluster;

import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.tiercel.core.Member.Role;
import org.tiercel.spy.watch.HostWatcher;

/**
 * What this process does in its cluster, and where.
 *
 * @param host as its spy names it
 * @param bringsNewKeys whether its keys are to replace the cluster's
 */
public record Seat(List<Role> roles, String host, boolean bringsNewKeys) {
    public static Seat withEveryRole() {
        return of(EnumSet.allOf(Role.class), defaultHost(), false);
    }

    public static Seat of(Set<Role> roles, String host, boolean bringsNewKeys) {
        var all = EnumSet.of(Role.API);
        all.addAll(roles);
        return new Seat(List.copyOf(all), host, bringsNewKeys);
    }

    public static String defaultHost() {
        try {
            return HostWatcher.defaultHost();
        } catch (UncheckedIOException e) {
            return "localhost"; // There is no /proc, and so no spy either.
        }
    }

    public boolean has(Role role) {
        return roles.contains(role);
    }
}
