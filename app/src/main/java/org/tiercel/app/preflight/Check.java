package org.tiercel.app.preflight;

import java.util.List;
import org.tiercel.app.Exit;

/**
 * One thing that Tiercel needs, and whether it has it.
 *
 * @param remedy lines for a person to act on
 */
record Check(Result result, String name, String detail, List<String> remedy) {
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

    static Check of(Result result, String name, String detail, String... remedy) {
        return new Check(result, name, detail, List.of(remedy));
    }
}
