package org.tiercel.spy.watch;

import java.io.IOException;
import java.util.Optional;

/** How a spy on this host would name the calling process in its reports. */
public final class OwnProcess {
    private OwnProcess() {}

    /** Empty where there is no /proc. In a container with pids of its own, it is a name that no spy uses. */
    public static Optional<String> name() {
        try {
            Proc proc = Machine.real().proc();
            String bootId = proc.bootId();
            return Optional.ofNullable(proc.stat(proc.self()))
                    .map(stat -> stat.pid().name(bootId));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
