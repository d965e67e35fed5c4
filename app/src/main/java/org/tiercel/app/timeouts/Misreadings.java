package org.tiercel.app.timeouts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.tiercel.rules.timeouts.Project;
import org.tiercel.rules.timeouts.Setting;

/** Finds the lines that OpenStack ignores without a word, although they were plainly meant to set a timeout. */
final class Misreadings {
    /** Names that many sections have, each for a client of its own. */
    private static final Set<String> COMMON = Set.of("timeout", "http_retries", "num_retries", "connection_parameters");

    private static final Map<Options.Name, Setting> REMOVED = Map.of(
            new Options.Name("neutron", "url_timeout"), Setting.NEUTRON_HTTP,
            new Options.Name("cinder", "http_timeout"), Setting.CINDER_HTTP);

    private final List<Setting> settings;
    private final Options options;

    Misreadings(Project project, Options options) {
        this.settings = Setting.of(project);
        this.options = options;
    }

    List<String> in(IniFile file) {
        var warnings = new ArrayList<String>();
        for (IniFile.Entry entry : file.entries()) {
            ignored(entry).ifPresent(why -> warnings.add(entry.place() + " is ignored by OpenStack: " + why));
            for (int i = 1; i < entry.lines().size(); i++) {
                String line = entry.lines().get(i);
                String key = loose(line.substring(0, Math.max(0, IniFile.separator(line))));
                if (settings.stream().anyMatch(setting -> setting.key().equals(key))) {
                    warnings.add("%s:%d is indented, so OpenStack reads it as part of the value above, and not as %s."
                            .formatted(entry.file(), entry.line() + i, key));
                }
            }
        }
        return warnings;
    }

    private Optional<String> ignored(IniFile.Entry entry) {
        String key = loose(entry.key());
        String section = loose(entry.section());
        if (entry.section().equals("DEFAULT") && key.equals("config_dir")) {
            return Optional.of("config_dir reads a folder only on the command line. If it is there too, name it here.");
        }
        if (entry.file().contains("metering") && section.equals("default") && key.equals("report_interval")) {
            // The metering agent's own option of this name spaces its reports of traffic.
            return Optional.empty();
        }
        Setting successor = REMOVED.get(new Options.Name(section, key));
        if (successor != null && settings.contains(successor)) {
            return Optional.of("%s has been replaced by %s.".formatted(key, successor.label()));
        }
        if (key.equals("read_timeout") && section.endsWith("database")) {
            return Optional.of("write it as connection_parameters = read_timeout=SECONDS.");
        }
        List<Setting> namesakes =
                settings.stream().filter(setting -> setting.key().equals(key)).toList();
        for (Setting setting : namesakes) {
            if (loose(setting.section()).equals(section)) {
                return setting.section().equals(entry.section()) && key.equals(entry.key())
                        ? Optional.empty()
                        : Optional.of("it must be spelt exactly [%s] %s.".formatted(setting.section(), key));
            }
        }
        for (Setting setting : namesakes) {
            if (loose(options.text(setting.section(), "auth_section")).equals(section)) {
                return Optional.of(
                        "auth_section lends only credentials. Put %s in [%s].".formatted(key, setting.section()));
            }
        }
        if (key.equals("timeout") && section.equals("keystone_authtoken")) {
            return Optional.of("in this section the option is http_connect_timeout.");
        }
        if (namesakes.isEmpty() || (COMMON.contains(key) && !section.equals("default"))) {
            return Optional.empty();
        }
        return Optional.of("%s belongs in %s."
                .formatted(
                        key,
                        namesakes.stream()
                                .map(setting -> "[" + setting.section() + "]")
                                .collect(Collectors.joining(" or "))));
    }

    private static String loose(String name) {
        return IniFile.strip(name).toLowerCase(Locale.ROOT).replace('-', '_');
    }
}
