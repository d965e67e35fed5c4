package org.tiercel.spy.watch;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one spy watches, and what it may do.
 *
 * @param host Nova's name for this host
 * @param discover whether to find OpenStack's processes unasked
 * @param restarts by layer; no other layer is ever signalled or restarted
 * @param endGuests whether it may end the guest of a deleted server
 * @param folder the spy's own, where it remembers its processes across its restarts
 */
public record WatchOptions(
        String host,
        boolean discover,
        List<Watch> watches,
        Map<String, Restart> restarts,
        boolean endGuests,
        Path folder) {
    /** For a spy that may end no guest. */
    public WatchOptions(
            String host, boolean discover, List<Watch> watches, Map<String, Restart> restarts, Path folder) {
        this(host, discover, watches, restarts, false, folder);
    }

    /** Names a layer's process in exactly one way: by text in its command line, by a pattern in it, or by a pid file. */
    public record Watch(
            String layer,
            @Nullable String text,
            @Nullable Pattern pattern,
            @Nullable Path pidFile) {}

    /** @param command run without a shell; empty asks the systemd unit or the container engine that the process ran in */
    public record Restart(List<String> command) {}
}
