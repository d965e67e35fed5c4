package org.tiercel.rules.timeouts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the services of one project on one host read.
 *
 * @param files in the order that they are read; a later one wins
 * @param mainFile the one of them in which a new setting belongs
 * @param readings lacks what has no bearing, such as the read timeout where there is no MySQL database
 * @param pollsReboots whether its compute driver acts on {@code reboot_timeout}
 */
public record Config(
        Project project,
        List<String> files,
        String mainFile,
        Set<Role> roles,
        Map<Setting, Reading> readings,
        boolean pollsReboots) {

    public enum Role {
        /** Serves the API, and judges which services are up. */
        CONTROLLER,
        /** A nova-compute, a cinder-volume or one of Neutron's agents. */
        WORKER
    }

    Reading get(Setting setting) {
        return requireNonNull(readings.get(setting), setting.name());
    }

    double number(Setting setting) {
        return get(setting).number();
    }

    boolean has(Setting setting) {
        return readings.containsKey(setting);
    }

    /** The file in which a change of this setting takes effect. */
    String fileOf(Setting setting) {
        return requireNonNullElse(get(setting).file(), mainFile);
    }

    Change change(Setting setting, double value) {
        return new Change(fileOf(setting), get(setting), value);
    }

    /** As it would be read after the changes, each of which is lost if a later file has the option too. */
    Config with(Collection<Change> changes) {
        var changed = new EnumMap<Setting, Reading>(readings);
        for (Change change : changes) {
            Reading old = changed.get(change.setting());
            if (old != null
                    && files.contains(change.file())
                    && (old.file() == null || files.indexOf(old.file()) <= files.indexOf(change.file()))) {
                changed.put(
                        old.setting(),
                        new Reading(old.setting(), change.value(), change.file(), old.line(), false, old.prefix()));
            }
        }
        return new Config(project, files, mainFile, roles, changed, pollsReboots);
    }
}
