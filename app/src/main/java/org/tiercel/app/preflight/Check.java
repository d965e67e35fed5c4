package org.tiercel.app.preflight;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.app.Exit;

/**
 * One thing that Tiercel needs, and whether it has it.
 *
 * @param remedy lines for a person to act on
 */
record Check(Result result, String name, String detail, List<String> remedy) {
    private static final int NAMES_SHOWN = 5;

    /** From best to worst. */
    enum Result {
        OK(Exit.SUCCESS),
        WARNING(Exit.SUCCESS),
        FAILED(Exit.PROBLEMS),
        UNREACHABLE(Exit.UNREACHABLE);

        final int exitStatus;

        Result(int exitStatus) {
            this.exitStatus = exitStatus;
        }
    }

    /** The first few of a list that may be as long as the cloud is large. */
    static String some(List<String> names) {
        return names.stream().limit(NAMES_SHOWN).collect(Collectors.joining(", "))
                + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
    }

    Check mendedBy(String advice, List<String> lines) {
        return new Check(
                result,
                name,
                detail,
                Stream.concat(Stream.of(advice), lines.stream().map("  "::concat))
                        .toList());
    }

    static Check of(Result result, String name, String detail, String... remedy) {
        return new Check(result, name, detail, List.of(remedy));
    }
}
