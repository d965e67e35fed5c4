package org.tiercel.app.settings;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.tiercel.core.BadInput;
import org.tiercel.core.Durations;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.openstack.yaml.YamlTree;

/** Parsers of numbers, durations, choices and paths. Each error finishes a sentence that begins with the key. */
public final class Values {
    private static final int LARGEST_COUNT = 1_000_000;
    private static final Duration LONGEST = Duration.ofDays(365);

    private Values() {}

    static int count(String text) throws BadInput {
        int count = text.matches("\\d{1,7}(\\.0)?") ? new BigDecimal(text).intValue() : 0;
        if (count < 1 || count > LARGEST_COUNT) {
            throw wrong(text, "must be a whole number from 1 to " + LARGEST_COUNT + ".");
        }
        return count;
    }

    static boolean flag(String text) throws BadInput {
        return YamlTree.flag(text).orElseThrow(() -> wrong(text, "must be true or false."));
    }

    static Duration duration(String text) throws BadInput {
        try {
            return Durations.parse(text, LONGEST);
        } catch (BadInput e) {
            throw wrong(text, e.getMessage());
        }
    }

    static RepairMode mode(String text) throws BadInput {
        return constant(text, RepairMode.class);
    }

    public static <E extends Enum<E>> E constant(String text, Class<E> type) throws BadInput {
        String word = choice(text, EnumSet.allOf(type).stream().map(Words::of).toList());
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    static String choice(String text, List<String> choices) throws BadInput {
        String word = text.toLowerCase(Locale.ROOT);
        if (!choices.contains(word)) {
            throw wrong(
                    text,
                    "must be " + (choices.size() > 1 ? "one of " : "") + String.join(", ", choices) + "."
                            + Spelling.closest(Words.shorten(word, 40), choices)
                                    .map(meant -> " Did you mean " + meant + "?")
                                    .orElse(""));
        }
        return word;
    }

    /** A topic or an exchange. */
    static String busName(String text) throws BadInput {
        if (!text.matches("[\\w.-]{1,200}")) {
            throw wrong(text, "must be one name, of letters, digits, dots, dashes and underscores.");
        }
        return text;
    }

    static Path path(String text, Path baseDir) throws BadInput {
        try {
            Path path = text.startsWith("~/")
                    ? Path.of(System.getProperty("user.home", ""), text.substring(2))
                    : baseDir.resolve(text);
            return path.toAbsolutePath().normalize();
        } catch (InvalidPathException e) {
            throw new BadInput("is not a path that this system can use.");
        }
    }

    static Path readableFile(String text, Path baseDir) throws BadInput {
        Path path = path(text, baseDir);
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new BadInput("does not name a file that can be read. A relative path starts from " + baseDir + ".");
        }
        return path;
    }

    /** Repeats only a short, plain value: a URL or a key may have been pasted on the wrong line. */
    static BadInput wrong(String text, String rule) {
        boolean showable = text.matches("(?!whsec_)[\\w .,+-]{1,20}");
        return new BadInput(showable ? "is " + text + ", but " + rule : rule);
    }
}
