package org.tiercel.rules.timeouts;

/**
 * A value to write into a file.
 *
 * @param was what it replaces
 */
public record Change(String file, Reading was, double value) {

    public Setting setting() {
        return was.setting();
    }

    /** The line to paste, or a comment that says what to do where the line might show a secret. */
    public String line() {
        String spelt = setting().spell(value);
        return was.prefix() == null
                ? "# Add &read_timeout=%s to the end of %s, on line %d."
                        .formatted(spelt, setting().key(), was.line())
                : setting().key() + " = " + was.prefix() + spelt;
    }

    String id() {
        return file + " " + setting().label();
    }
}
