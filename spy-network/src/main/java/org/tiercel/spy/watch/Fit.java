package org.tiercel.spy.watch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** How well a process answers to a watch, best first. */
enum Fit {
    /** The watch's pid file names it. */
    PINNED,
    /** It is one of OpenStack's services. */
    SERVICE,
    /** The text is in its program's name. */
    NAME,
    /** The text is in its arguments. */
    ARGUMENT,
    /** It is a shell or wrapper that mentions the text. */
    MENTION;

    private static final Pattern SPY = Pattern.compile(
            "(tiercel\\S{0,40}|\\.jar) spy(?!\\S)|org\\.tiercel\\.\\S{0,40}(Main spy(?!\\S)|Spy)| spy .{0,2000}--watch[ =]");

    /** By the layer of each watch that the command line answers to. */
    static Map<String, Fit> of(CommandLine line, boolean service, List<WatchOptions.Watch> watches) {
        if (watches.isEmpty() || line.words().isEmpty() || line.role() == CommandLine.Role.ONLOOKER) {
            return Map.of();
        }
        String text = line.text();
        var fits = new HashMap<String, Fit>();
        for (var watch : watches) {
            if (!matches(watch, text)) {
                continue;
            }
            if (service) {
                fits.put(watch.layer(), SERVICE);
            } else if (line.role() == CommandLine.Role.WRAPPER) {
                fits.put(watch.layer(), MENTION);
            } else {
                fits.put(
                        watch.layer(),
                        matches(watch, line.program())
                                        || matches(watch, line.words().get(0))
                                ? NAME
                                : ARGUMENT);
            }
        }
        return fits.isEmpty() || SPY.matcher(text).find() ? Map.of() : fits;
    }

    private static boolean matches(WatchOptions.Watch watch, String line) {
        String text = watch.text();
        Pattern pattern = watch.pattern();
        return text != null
                ? line.contains(text)
                : pattern != null && pattern.matcher(line).find();
    }

    boolean betterThan(Fit other) {
        return compareTo(other) < 0;
    }
}
