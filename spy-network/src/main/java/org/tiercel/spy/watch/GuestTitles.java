package org.tiercel.spy.watch;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows a guest by its command line. */
final class GuestTitles {
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private GuestTitles() {}

    /** Whether it is a guest of any host or cloud. */
    static boolean isGuest(CommandLine line) {
        return titled(line) || (isQemu(line) && line.words().contains("-uuid"));
    }

    /** The server's id, if it is one of Nova's guests on that host. */
    static @Nullable String serverId(CommandLine line, String host) {
        List<String> words = line.words();
        if (titled(line)) {
            return words.get(1).equals(host) ? words.get(2).toLowerCase(Locale.ROOT) : null;
        }
        int at = words.indexOf("-uuid") + 1;
        if (!isQemu(line)
                || at == 0
                || at == words.size()
                || !ID.matcher(words.get(at)).matches()) {
            return null;
        }
        String id = words.get(at).toLowerCase(Locale.ROOT);
        boolean novas = words.stream()
                .anyMatch(word -> word.contains("product=OpenStack")
                        || word.startsWith("guest=instance-")
                        || word.startsWith("instance-")
                        || word.contains("/instances/" + id));
        return novas ? id : null;
    }

    /** {@code NAME-guest HOST UUID}, for hypervisors other than QEMU. */
    private static boolean titled(CommandLine line) {
        List<String> words = line.words();
        return words.size() >= 3
                && words.get(0).endsWith("-guest")
                && ID.matcher(words.get(2)).matches();
    }

    private static boolean isQemu(CommandLine line) {
        String program = line.program();
        return program.startsWith("qemu-system-") || program.equals("qemu-kvm") || program.equals("kvm");
    }
}
