package org.tiercel.spy;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.tiercel.spy.caps.CapOptions;
import org.tiercel.spy.log.LogOptions;
import org.tiercel.spy.watch.WatchOptions;

/**
 * How one spy runs.
 *
 * @param watch its folder is inside {@code dataDir}
 * @param advertise empty for the address that it listens on
 */
public record SpyOptions(
        WatchOptions watch,
        CapOptions caps,
        Path dataDir,
        LogOptions log,
        Duration heartbeatEvery,
        InetSocketAddress listen,
        List<String> advertise) {
    public String host() {
        return watch.host();
    }

    /** Whether any order could change something on the host. */
    public boolean mayAct() {
        return !watch.restarts().isEmpty() || watch.endGuests() || caps.means() != CapOptions.Means.OFF;
    }
}
