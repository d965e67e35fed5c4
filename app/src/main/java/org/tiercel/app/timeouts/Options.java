package org.tiercel.app.timeouts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The options of a stack of files, looked up as oslo.config does. */
final class Options {
    record Name(String section, String key) {}

    private final List<Map<Name, IniFile.Entry>> latestFirst = new ArrayList<>();

    Options(List<IniFile> files) {
        for (IniFile file : files) {
            var entries = new HashMap<Name, IniFile.Entry>();
            file.entries().forEach(entry -> entries.put(new Name(entry.section(), entry.key()), entry));
            latestFirst.add(0, entries);
        }
    }

    Optional<IniFile.Entry> find(String section, String key) {
        return find(List.of(new Name(section, key)));
    }

    /** A later file wins even with a deprecated name; within a file, the first name does. */
    private Optional<IniFile.Entry> find(List<Name> names) {
        return latestFirst.stream()
                .flatMap(entries -> names.stream().map(entries::get))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The URL of a database: the only option read here that has older names. */
    Optional<IniFile.Entry> connection(String section) {
        return find(List.of(
                        new Name(section, "connection"),
                        new Name("DEFAULT", "sql_connection"),
                        new Name("database", "sql_connection"),
                        new Name("sql", "connection")))
                .filter(entry -> !entry.value().isEmpty());
    }

    String text(String section, String key) {
        return find(section, key).map(IniFile.Entry::value).orElse("");
    }

    boolean hasSection(String section) {
        return latestFirst.stream()
                .flatMap(entries -> entries.keySet().stream())
                .anyMatch(name -> name.section().equals(section));
    }
}
