package org.tiercel.spy.watch;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a pid file says.
 *
 * @param written in milliseconds after boot; negative for a file of an earlier boot
 */
record PidFile(int pid, long written) {
    private static final long SLACK_MILLIS = 1000;
    private static final Pattern FIRST_NUMBER = Pattern.compile("[\\s\\uFEFF\\uFFFD]*(\\d{1,9})(?!\\S)");

    static @Nullable PidFile read(Path file, Proc proc) {
        String text = file.toFile().isFile() ? Proc.read(file.toString()) : null;
        if (text == null) {
            return null;
        }
        Matcher number = FIRST_NUMBER.matcher(text.replace("\0", ""));
        long age = System.currentTimeMillis() - file.toFile().lastModified();
        return number.lookingAt() ? new PidFile(Integer.parseInt(number.group(1)), proc.now() - age) : null;
    }

    /** A process that started after the file was written has only inherited the number. */
    boolean names(Pid process) {
        return process.number() == pid && process.start() <= written + SLACK_MILLIS;
    }
}
