package org.tiercel.drill.trial;

import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The server and the volume of one trial. They bear its name, which is journalled before either is made. */
final class Props {
    final String name;

    /** Of all that has been seen to belong to it. */
    final Set<String> ids = new TreeSet<>();

    final Set<String> moves = new TreeSet<>();

    @Nullable
    String server;

    @Nullable
    String volume;

    Props(String name) {
        this.name = name;
    }
}
