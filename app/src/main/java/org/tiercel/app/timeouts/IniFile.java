package org.tiercel.app.timeouts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.TextFile;

/**
 * One file, parsed by the rules of oslo.config's {@code iniparser}. No message quotes a line, as any may hold a secret.
 *
 * @param warnings how OpenStack would stumble over its encoding
 */
record IniFile(String name, List<Entry> entries, List<String> warnings) {

    /** What Python strips. */
    private static final String SPACE = "\t\n\u000b\f\r\u001c\u001d\u001e\u001f \u0085\u00a0\u1680\u2000\u2001\u2002"
            + "\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000";

    /**
     * @param section in small letters unless it is {@code DEFAULT}
     * @param lines the value, and the indented lines that continue it
     */
    record Entry(String file, int line, String section, String key, List<String> lines) {
        String value() {
            return String.join("\n", lines);
        }

        String place() {
            return file + ":" + line;
        }

        @Override
        public String toString() {
            return place();
        }
    }

    static IniFile read(Path file) throws BadInput {
        String name = Words.printable(file.toString());
        byte[] bytes = TextFile.bytes(file);
        String text = TextFile.text(bytes);
        List<String> warnings = Arrays.equals(bytes, text.getBytes(UTF_8))
                ? List.of()
                : List.of(name + " has a byte order mark or is not in UTF-8, and OpenStack will not start with it."
                        + " It is read here as it was meant; save it as plain UTF-8.");
        return new IniFile(name, parse(name, text), warnings);
    }

    private static List<Entry> parse(String name, String text) throws BadInput {
        var entries = new ArrayList<Entry>();
        String section = null;
        List<String> open = null;
        int number = 0;
        for (String raw : text.lines().toList()) {
            number++;
            String line = strip(raw);
            if (line.isEmpty()) {
                open = null;
            } else if (raw.startsWith(" ") || raw.startsWith("\t")) {
                if (open == null) {
                    throw refusal(name, number, "an indented line continues a value, and there is none just above it");
                }
                open.add(line);
            } else if (raw.startsWith("#") || raw.startsWith(";")) {
                open = null;
            } else if (raw.startsWith("[")) {
                if (!line.endsWith("]") || line.length() == 2) {
                    throw refusal(name, number, "a section's line must be [name], with nothing after it");
                }
                section = normal(line.substring(1, line.length() - 1));
                open = null;
            } else {
                int separator = separator(line);
                if (separator <= 0) {
                    throw refusal(name, number, "the line is not a [section], a comment or name = value");
                }
                if (section == null) {
                    throw refusal(name, number, "an option comes before any section, such as [DEFAULT]");
                }
                open = new ArrayList<>(List.of(unquote(strip(line.substring(separator + 1)))));
                entries.add(new Entry(name, number, section, strip(line.substring(0, separator)), open));
            }
        }
        return entries;
    }

    private static BadInput refusal(String name, int line, String why) {
        return new BadInput("%s:%d: %s. OpenStack refuses this file too.".formatted(name, line, why));
    }

    /** The first colon or equals sign, or -1. */
    static int separator(String line) {
        int colon = line.indexOf(':');
        int equals = line.indexOf('=');
        return colon < 0 || (equals >= 0 && equals < colon) ? equals : colon;
    }

    private static String unquote(String value) {
        boolean quoted =
                (value.startsWith("\"") && value.endsWith("\"")) || (value.startsWith("'") && value.endsWith("'"));
        return quoted ? value.substring(1, Math.max(1, value.length() - 1)) : value;
    }

    static String normal(String section) {
        return section.equals("DEFAULT") ? section : section.toLowerCase(Locale.ROOT);
    }

    static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && SPACE.indexOf(text.charAt(start)) >= 0) {
            start++;
        }
        while (start < end && SPACE.indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return text.substring(start, end);
    }
}
