package org.tiercel.app.timeouts;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.rules.timeouts.Project;

/** Tells whose files these are. */
final class Projects {
    private static final Pattern ANOTHER = Pattern.compile(
            "(keystone|glance|placement|ironic|manila|heat|octavia|designate|barbican|swift|magnum|trove)([-_].*)?\\.conf");

    /** Sections, and options of DEFAULT, that of the three only one has. */
    private static final Map<Project, List<String>> MARKS = Map.of(
            Project.NOVA,
            List.of(
                    "api_database",
                    "libvirt",
                    "vnc",
                    "conductor",
                    "neutron",
                    "cinder",
                    "glance",
                    "compute_driver",
                    "enabled_apis",
                    "instance_build_timeout",
                    "long_rpc_timeout",
                    "vif_plugging_timeout"),
            Project.CINDER,
            List.of(
                    "backend_defaults",
                    "enabled_backends",
                    "osapi_volume_listen",
                    "default_volume_type",
                    "glance_request_timeout"),
            Project.NEUTRON,
            List.of("agent", "ml2", "ovs", "core_plugin", "service_plugins", "agent_down_time"));

    private Projects() {}

    static Project of(FileStack stack, Options options) throws BadInput {
        List<String> names = stack.files().stream().map(FileStacks::name).toList();
        Predicate<Project> byContents = project -> requireNonNull(MARKS.get(project)).stream()
                .anyMatch(mark -> options.hasSection(mark)
                        || options.find("DEFAULT", mark).isPresent());
        Predicate<Project> byFolder = project -> names(
                project, FileStacks.name(stack.files().get(0).toAbsolutePath().resolveSibling("")));
        Optional<Project> found = only(project -> stack.program().startsWith(Words.of(project)))
                .or(() -> only(project -> names.contains(Words.of(project) + ".conf")))
                .or(() -> only(project -> names.stream().anyMatch(name -> names(project, name))));
        if (found.isEmpty() && names.stream().noneMatch(ANOTHER.asMatchPredicate())) {
            found = only(byContents).or(() -> only(byFolder));
        }
        return found.orElseThrow(
                () -> new BadInput(Words.printable(stack.files().get(0).toString())
                        + " does not seem to be Nova's, Cinder's or Neutron's, by its name or its contents. If it is read"
                        + " together with such a file, join the two with a comma; or say whose it is with --service."));
    }

    static boolean names(Project project, String name) {
        return name.toLowerCase(Locale.ROOT).contains(Words.of(project));
    }

    private static Optional<Project> only(Predicate<Project> test) {
        List<Project> matches = Stream.of(Project.values()).filter(test).toList();
        return matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty();
    }
}
