package org.tiercel.drill.score;

import org.tiercel.core.Words;

/** Keeps a cloud's words text, in HTML and in SVG. */
final class Markup {
    private Markup() {}

    static String text(Object value) {
        return Words.printable(String.valueOf(value))
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
