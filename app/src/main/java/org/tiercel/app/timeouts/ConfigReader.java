package org.tiercel.app.timeouts;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.rules.timeouts.Config;
import org.tiercel.rules.timeouts.Deployment;
import org.tiercel.rules.timeouts.Project;
import org.tiercel.rules.timeouts.Reading;
import org.tiercel.rules.timeouts.Setting;

/** Reads stacks of files into what the rules compare. */
final class ConfigReader {
    private static final int MOST_FILES = 2000;
    private static final int MOST_OPTIONS = 500_000;

    /**
     * @param warnings where OpenStack would read a file otherwise than it was meant
     * @param notes where it may, depending on what Tiercel cannot see
     */
    record Result(Deployment deployment, List<String> warnings, List<String> notes) {}

    private final Map<Path, IniFile> files = new HashMap<>();
    private final Set<String> errors = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private int optionsRead;

    private ConfigReader() {}

    /** @param project whose the files are, or null to tell from each */
    static Result read(List<String> arguments, @Nullable Project project) throws BadInput {
        var reader = new ConfigReader();
        List<FileStack> stacks = FileStacks.of(arguments);
        if (stacks.stream().flatMap(stack -> stack.files().stream()).distinct().count() > MOST_FILES) {
            throw new BadInput("There are more than the limit of 2,000 files. Give one host of each kind.");
        }
        var configs = new ArrayList<Config>();
        for (FileStack stack : stacks) {
            try {
                reader.config(stack, project).ifPresent(configs::add);
            } catch (BadInput e) {
                reader.errors.add(e.getMessage());
            }
            if (reader.optionsRead > MOST_OPTIONS) {
                throw new BadInput("The files hold more than the limit of 500,000 options.");
            }
        }
        if (!reader.errors.isEmpty()) {
            throw new BadInput(String.join(System.lineSeparator(), reader.errors));
        }
        return new Result(new Deployment(configs), List.copyOf(reader.warnings), List.copyOf(reader.notes));
    }

    private Optional<Config> config(FileStack stack, @Nullable Project given) throws BadInput {
        var inis = new ArrayList<IniFile>();
        for (Path path : stack.files()) {
            if (optionsRead <= MOST_OPTIONS) {
                inis.add(file(path));
            }
        }
        var options = new Options(inis);
        Project project = given == null ? Projects.of(stack, options) : given;
        var misreadings = new Misreadings(project, options);
        for (IniFile ini : inis) {
            warnings.addAll(ini.warnings());
            warnings.addAll(misreadings.in(ini));
        }
        if (inis.stream().allMatch(ini -> ini.entries().isEmpty())) {
            notes.add(inis.get(0).name() + " sets no option at all, so every value is a default.");
        }
        options.find("DEFAULT", "config_source")
                .ifPresent(entry -> notes.add(entry.place() + " names other sources of options, which are not read."));
        Set<Config.Role> roles = Roles.of(project, stack, options);
        if (roles.isEmpty()) {
            return Optional.empty();
        }
        List<String> names = inis.stream().map(IniFile::name).toList();
        String main = stack.files().stream()
                .filter(path -> Projects.names(project, FileStacks.name(path)))
                .findFirst()
                .map(path -> Words.printable(path.toString()))
                .orElse(names.get(0));
        Map<Setting, Reading> readings = readings(project, options, roles);
        noteOverrides(inis, readings.values());
        boolean vmware = options.text("DEFAULT", "compute_driver").contains("vmwareapi");
        return Optional.of(new Config(project, names, main, roles, readings, vmware));
    }

    private IniFile file(Path path) throws BadInput {
        IniFile file = files.get(path);
        if (file == null) {
            file = IniFile.read(path);
            files.put(path, file);
        }
        optionsRead += file.entries().size();
        return file;
    }

    private Map<Setting, Reading> readings(Project project, Options options, Set<Config.Role> roles) {
        var values = new SettingValues(project, options, warnings);
        var readings = new EnumMap<Setting, Reading>(Setting.class);
        // nova-compute reaches the database only through the conductor, whatever its files say.
        boolean usesDatabase = project == Project.CINDER || roles.contains(Config.Role.CONTROLLER);
        for (Setting setting : Setting.of(project)) {
            try {
                if (setting.type() != Setting.Type.DATABASE) {
                    readings.put(setting, values.read(setting));
                } else if (usesDatabase) {
                    DatabaseTimeout.read(setting, options, values).ifPresent(reading -> readings.put(setting, reading));
                }
            } catch (BadInput e) {
                errors.add(e.getMessage());
            }
        }
        if (options.text("DEFAULT", "transport_url").matches("(?s)(amqp|kafka|fake):.*")) {
            readings.keySet().removeAll(List.of(Setting.BUS_HEARTBEAT, Setting.BUS_HEARTBEAT_RATE));
        }
        if (project == Project.NEUTRON && !options.hasSection("placement")) {
            readings.remove(Setting.PLACEMENT_HTTP);
        }
        return readings;
    }

    /** oslo.config reads its default folders before any {@code --config-file}, which turns the order round. */
    private void noteOverrides(List<IniFile> inis, Collection<Reading> readings) {
        IniFile first = inis.get(0);
        var alone = new Options(List.of(first));
        for (Reading reading : readings) {
            String file = reading.file();
            if (file != null && file.startsWith(first.name() + ".d/")) {
                alone.find(reading.setting().section(), reading.setting().key())
                        .ifPresent(entry -> notes.add(("%s overrides %s. It is the other way round if the service is"
                                        + " started with --config-file and no --config-dir.")
                                .formatted(reading.origin(), entry.place())));
            }
        }
    }
}
