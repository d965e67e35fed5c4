package org.tiercel.rules.timeouts;

import java.util.ArrayList;
import java.util.List;

/** The configurations of a cloud's hosts, side by side. */
public record Deployment(List<Config> configs) {

    /** Where no configuration of the project has the role, those that were given stand in for it. */
    List<Config> all(Project project, Config.Role role) {
        List<Config> cast = all(project).stream()
                .filter(config -> config.roles().contains(role))
                .toList();
        return cast.isEmpty() ? all(project) : cast;
    }

    List<Config> all(Project project) {
        return configs.stream().filter(config -> config.project() == project).toList();
    }

    List<Config> controllers(Project project) {
        return all(project, Config.Role.CONTROLLER);
    }

    List<Config> workers(Project project) {
        return all(project, Config.Role.WORKER);
    }

    /** What the audit had to take for granted. */
    public List<String> assumptions() {
        var assumptions = new ArrayList<String>();
        for (Project project : Project.values()) {
            List<Config> given = all(project);
            if (given.isEmpty()) {
                assumptions.add("No file of %s's was given, so nothing is compared with its timeouts."
                        .formatted(project.title()));
                continue;
            }
            for (Config.Role role : Config.Role.values()) {
                if (given.stream().noneMatch(config -> config.roles().contains(role))) {
                    assumptions.add("No file of a %s %s was given, so the others are taken to hold for it too."
                            .formatted(project.title(), name(project, role)));
                }
            }
        }
        return assumptions;
    }

    public static String name(Project project, Config.Role role) {
        if (role == Config.Role.CONTROLLER) {
            return "controller";
        }
        return switch (project) {
            case NOVA -> "compute";
            case CINDER -> "volume host";
            case NEUTRON -> "agent";
        };
    }
}
