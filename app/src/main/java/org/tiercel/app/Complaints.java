package org.tiercel.app;

import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** The one form of every command's errors and warnings. */
public final class Complaints {
    private Complaints() {}

    /** On one line, whatever a stranger has put in the message. */
    public static void error(PrintWriter err, @Nullable String message) {
        print(err, "tiercel: " + message);
    }

    /** For a message whose line breaks are Tiercel's own, such as a list of problems. */
    public static void errorInLines(PrintWriter err, @Nullable String message) {
        ("tiercel: " + message).lines().forEach(line -> print(err, line));
    }

    public static void warning(PrintWriter err, String message) {
        print(err, "warning: " + message);
    }

    private static void print(PrintWriter err, String line) {
        err.println(Words.printable(line));
        err.flush();
    }
}
