package org.tiercel.app.timeouts;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.rules.timeouts.Project;
import org.tiercel.rules.timeouts.Reading;
import org.tiercel.rules.timeouts.Setting;

/** Turns the text of options into values: substitutes {@code $name}, then converts as Python does. */
final class SettingValues {
    private static final Pattern REFERENCE =
            Pattern.compile("\\$(?:\\$|([_a-z][._a-z0-9]*+)|\\{([_a-z][._a-z0-9]*+)})", Pattern.CASE_INSENSITIVE);
    private static final Pattern SECRET = Pattern.compile("pass|pwd|secret|token|key", Pattern.CASE_INSENSITIVE);
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++(_\\d++)*+");
    private static final Pattern FRACTION =
            Pattern.compile("[+-]?(\\d++(_\\d++)*+\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
    private static final Pattern WITH_UNIT =
            Pattern.compile("(?i)[\\d.]++ ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?)");
    private static final int MOST_SUBSTITUTIONS = 100;
    private static final int LONGEST_VALUE = 65_536;
    private static final double LARGEST = 1e12;

    private final Project project;
    private final Options options;
    private final Set<String> warnings;
    private int substitutions;

    SettingValues(Project project, Options options, Set<String> warnings) {
        this.project = project;
        this.options = options;
        this.warnings = warnings;
    }

    Reading read(Setting setting) throws BadInput {
        substitutions = 0;
        return reading(setting);
    }

    /** With every secret that it refers to left out, so that none can come back as a number. */
    String text(IniFile.Entry entry) throws BadInput {
        substitutions = 0;
        return substituted(entry, false);
    }

    private Reading reading(Setting setting) throws BadInput {
        IniFile.Entry entry = options.find(setting.section(), setting.key()).orElse(null);
        if (entry == null) {
            return Reading.byDefault(setting);
        }
        Double value = convert(setting, entry, substituted(entry, true));
        return new Reading(
                setting, value, entry.file(), entry.line(), entry.value().contains("$"), "");
    }

    private String substituted(IniFile.Entry entry, boolean isNumber) throws BadInput {
        var result = new StringBuilder();
        Matcher reference = REFERENCE.matcher(entry.value().replace("\\$", "$$"));
        while (reference.find()) {
            String name = reference.group(1) == null ? reference.group(2) : reference.group(1);
            if (name != null && (++substitutions > MOST_SUBSTITUTIONS || result.length() > LONGEST_VALUE)) {
                throw new BadInput(entry.place() + ": the value refers to itself, or to too much else.");
            }
            reference.appendReplacement(
                    result, Matcher.quoteReplacement(name == null ? "$" : referred(entry, name, isNumber)));
        }
        return reference.appendTail(result).toString();
    }

    private String referred(IniFile.Entry from, String name, boolean isNumber) throws BadInput {
        int dot = name.indexOf('.');
        String key = name.substring(dot + 1);
        List<String> sections = dot < 0 ? List.of(from.section(), "DEFAULT") : List.of(name.substring(0, dot));
        if (name.startsWith("DEFAULT.")) {
            throw new BadInput(from.place() + ": OpenStack refuses ${DEFAULT.name}. Write ${name}.");
        }
        if (SECRET.matcher(key).find()) {
            return "hidden";
        }
        for (String section : sections) {
            for (Setting setting : Setting.of(project)) {
                if (setting.section().equals(section)
                        && setting.key().equals(key)
                        && setting.type() != Setting.Type.DATABASE) {
                    Double value = reading(setting).value();
                    return value == null ? "" : setting.spell(value);
                }
            }
            Optional<IniFile.Entry> entry = options.find(section, key);
            if (entry.isPresent()) {
                if (isNumber) {
                    warnings.add(("%s takes its value from line %d of %s. OpenStack substitutes only options that it"
                                    + " defines, and fails on a name of your own; Tiercel cannot tell which this is.")
                            .formatted(
                                    from.place(),
                                    entry.get().line(),
                                    entry.get().file()));
                }
                return substituted(entry.get(), isNumber);
            }
        }
        if (isNumber) {
            throw new BadInput(from.place() + ": the value refers to an option that no file sets, and whose default"
                    + " Tiercel does not know.");
        }
        return "unknown";
    }

    private static @Nullable Double convert(Setting setting, IniFile.Entry entry, String text) throws BadInput {
        String place = entry.place() + ": " + setting.label();
        if (setting.type() == Setting.Type.FLAG) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "1", "on", "yes" -> 1.0;
                case "false", "0", "off", "no" -> 0.0;
                default -> throw new BadInput(place + " must be true or false." + hint(entry, text));
            };
        }
        String number = IniFile.strip(text);
        if (number.isEmpty()) {
            if (setting.byDefault() != null) {
                throw new BadInput(place + " is empty, which OpenStack reads as None and not as its default."
                        + " Give it a number, or remove the line.");
            }
            return null;
        }
        boolean whole = setting.type() != Setting.Type.FRACTION;
        if (!(whole ? INTEGER : FRACTION).matcher(number).matches()) {
            throw new BadInput(place + " must be a " + (whole ? "whole " : "")
                    + "number, or OpenStack fails when it reads it." + hint(entry, number));
        }
        double value = Double.parseDouble(number.replace("_", ""));
        if (Math.abs(value) > LARGEST) {
            throw new BadInput(place + " is beyond the limit of 10^12.");
        }
        if (value < 0 && setting.type() == Setting.Type.NATURAL) {
            throw new BadInput(place + " must not be negative, or OpenStack fails when it reads it.");
        }
        return value;
    }

    private static String hint(IniFile.Entry entry, String text) {
        if (entry.lines().size() > 1) {
            return " The indented line below it is part of its value.";
        }
        if (text.contains("#") || text.contains(";")) {
            return " A comment needs a line of its own.";
        }
        return WITH_UNIT.matcher(text).matches() ? " Write '" + text + "' in seconds, without a unit." : "";
    }
}
