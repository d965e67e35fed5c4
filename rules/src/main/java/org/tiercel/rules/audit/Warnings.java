package org.tiercel.rules.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A command is pasted without the advice above it, so the first that changes anything carries the warning. */
public final class Warnings {
    private static final Pattern ONLY_LOOKS = Pattern.compile(" (show|list|domstate) ");

    private Warnings() {}

    public static List<String> added(List<String> commands, String warning) {
        var warned = new ArrayList<>(commands);
        commands.stream()
                .filter(command -> !ONLY_LOOKS.matcher(command).find())
                .findFirst()
                .ifPresent(first -> warned.set(
                        commands.indexOf(first), first + (first.contains("  # ") ? "; " : "  # ") + warning));
        return List.copyOf(warned);
    }
}
