package org.tiercel.app.settings;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** Everything wrong with one file, so that it can be mended in one go. */
final class Problems {
    /** For what is missing, and so has no line. */
    static final int NOWHERE = Integer.MAX_VALUE;

    private static final int MOST_SHOWN = 100;

    private record Problem(int line, String text) {
        String describe() {
            return "\n  " + (line == NOWHERE ? "" : "line " + line + ": ") + Words.printable(text);
        }
    }

    private final String file;
    private final Set<Problem> found = new LinkedHashSet<>();

    Problems(String file) {
        this.file = file;
    }

    void add(int line, String text) {
        found.add(new Problem(line, text));
    }

    void throwIfAny() throws BadInput {
        if (!found.isEmpty()) {
            throw new BadInput(file + " has " + Words.count(found.size(), "problem") + ":"
                    + found.stream()
                            .sorted(Comparator.comparingInt(Problem::line))
                            .limit(MOST_SHOWN)
                            .map(Problem::describe)
                            .collect(Collectors.joining())
                    + (found.size() > MOST_SHOWN ? "\n  and " + (found.size() - MOST_SHOWN) + " more" : ""));
        }
    }
}
