package org.tiercel.app.timeouts;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.tiercel.rules.timeouts.Config;
import org.tiercel.rules.timeouts.Project;

/** Tells which part a host plays, and so which of its options count. */
final class Roles {
    /** As in {@code compute-1/etc/nova/nova.conf}. */
    private static final int NAMES_CONSIDERED = 4;

    private Roles() {}

    /** Empty for a main file that is only ever read beneath a worker's. */
    static Set<Config.Role> of(Project project, FileStack stack, Options options) {
        String program = stack.program();
        boolean database = hasDatabase(options, "database") || hasDatabase(options, "api_database");
        if (FileStacks.isWorker(program) || program.equals("cinder-backup")) {
            return Set.of(Config.Role.WORKER);
        }
        String hint = hint(stack.files().get(0));
        boolean controls = hint.isEmpty() ? database : hint.equals("control");
        if (!program.isEmpty()) {
            return controls || !program.equals(FileStacks.OTHERS) ? Set.of(Config.Role.CONTROLLER) : Set.of();
        }
        if (!controls) {
            return Set.of(Config.Role.WORKER);
        }
        boolean works = switch (project) {
            case NOVA ->
                hint.isEmpty() && !options.text("DEFAULT", "compute_driver").isEmpty();
            case CINDER -> !options.text("DEFAULT", "enabled_backends").isEmpty();
            case NEUTRON -> options.hasSection("agent");
        };
        return works ? Set.of(Config.Role.values()) : Set.of(Config.Role.CONTROLLER);
    }

    /** Packages ship a URL of SQLite's, which stays in the files of a compute. */
    private static boolean hasDatabase(Options options, String section) {
        return options.connection(section)
                .filter(url -> !url.value().startsWith("sqlite"))
                .isPresent();
    }

    /** The role that the file's name, or that of the nearest folder above it, speaks of. */
    private static String hint(Path file) {
        for (int i = file.getNameCount() - 1; i >= Math.max(0, file.getNameCount() - NAMES_CONSIDERED); i--) {
            String name = file.getName(i).toString().toLowerCase(Locale.ROOT);
            if (name.contains("compute") != name.contains("control")) {
                return name.contains("compute") ? "compute" : "control";
            }
        }
        return "";
    }
}
