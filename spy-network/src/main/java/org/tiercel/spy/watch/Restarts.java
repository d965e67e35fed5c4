package org.tiercel.spy.watch;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** Which layers the spy's settings let it restart, and by what command. */
record Restarts(Map<String, WatchOptions.Restart> allowed, Commands commands) {
    /** Null if the settings do not allow it; empty if they do and no way is known. */
    @Nullable
    List<String> command(Slot slot) {
        var restart = allowed.get(slot.name);
        if (restart == null && slot.watch != null) {
            restart = allowed.get(slot.watch);
        }
        if (restart == null) {
            return null;
        }
        return restart.command().isEmpty() && slot.tenant != null
                ? slot.tenant.supervisor().restartCommand()
                : restart.command();
    }

    /** Why the layer cannot be restarted in any condition, or null if it can. */
    @Nullable
    String obstacle(Slot slot) {
        List<String> command = command(slot);
        if (command == null) {
            return "the spy's settings do not allow it";
        }
        if (slot.tenant == null) {
            return "the spy has seen no such process";
        }
        if (command.isEmpty()) {
            return "it has no systemd unit or container of its own, and the spy's settings give no command";
        }
        return commands.find(command.get(0)) == null
                ? Words.printable(command.get(0)) + " is not a program that the spy can run"
                : null;
    }
}
