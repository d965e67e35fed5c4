package org.tiercel.app.check;

import java.io.PrintWriter;
import java.util.function.Consumer;
import org.tiercel.core.Words;

/** One line that rewrites itself on a terminal; elsewhere, one line for each stage. */
final class Progress implements Consumer<String>, AutoCloseable {
    private static final int WIDTH = 78;

    private final PrintWriter err;
    private final boolean terminal;
    private String last = "";

    Progress(PrintWriter err, boolean terminal) {
        this.err = err;
        this.terminal = terminal;
    }

    @Override
    public synchronized void accept(String text) {
        String line = Words.printable(text);
        if (terminal) {
            err.print("\r" + Words.shorten(line, WIDTH) + " ".repeat(Math.max(0, WIDTH - line.length())));
        } else if (!last.isEmpty() && !stage(line).equals(stage(last))) {
            err.println(last);
        }
        last = line;
        err.flush();
    }

    private static String stage(String line) {
        return line.split(":", 2)[0];
    }

    @Override
    public synchronized void close() {
        if (terminal) {
            err.print("\r" + " ".repeat(WIDTH) + "\r");
        } else if (!last.isEmpty()) {
            err.println(last);
        }
        err.flush();
    }
}
