package org.tiercel.bus.spy;

import java.util.regex.Pattern;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** Which names a host with a spy may have. A name becomes a login, a file's name and part of each layer's id. */
public final class HostName {
    public static final int MAX_LENGTH = 200;
    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0," + (MAX_LENGTH - 1) + "}");

    private HostName() {}

    public static boolean isValid(String name) {
        return VALID.matcher(name).matches();
    }

    public static String check(String name) throws BadInput {
        if (!isValid(name)) {
            throw new BadInput("\"" + Words.printable(Words.shorten(name, 60))
                    + "\" cannot be a host's name. Use up to " + MAX_LENGTH
                    + " letters, digits, dots, hyphens and underscores, and begin with a letter or digit.");
        }
        return name;
    }
}
