package org.tiercel.spy.watch;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Watched.Condition;

/** What systemd says of a unit. Every property is empty where it could not be asked. */
record Unit(Map<String, String> properties) {
    private static final Duration DEADLINE = Duration.ofSeconds(3);

    static Unit of(Supervisor supervisor, Commands commands, String outputName) throws InterruptedException {
        var properties = new HashMap<String, String>();
        if (supervisor.kind() == Supervisor.Kind.SYSTEMD) {
            var show = List.of("systemctl", "show", "--property=ActiveState,Result,ExecMainPID", supervisor.name());
            commands.run(show, outputName, DEADLINE, pid -> false)
                    .output()
                    .lines()
                    .map(line -> line.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> properties.put(pair[0], pair[1]));
        }
        return new Unit(properties);
    }

    /** Also while systemd waits out {@code RestartSec}. */
    boolean starting() {
        return get("ActiveState").equals("activating");
    }

    /** On request, and not to clear up after a crash. */
    boolean stopping() {
        return get("ActiveState").equals("deactivating") && get("Result").equals("success");
    }

    /** What systemd adds to the kernel's word on an exit, if anything. */
    Optional<Pulse.Reading> correct(Pid pid, Condition told) {
        String result = get("Result");
        String process = "process " + pid.number();
        if (!told.died() || !get("ExecMainPID").equals(String.valueOf(pid.number())) || result.isEmpty()) {
            return Optional.empty();
        }
        if (result.equals("timeout")) {
            return Optional.of(
                    new Pulse.Reading(Condition.STOPPED, process + " was too slow to stop, so systemd killed it"));
        }
        if (told != Condition.VANISHED) {
            return Optional.empty();
        }
        if (result.equals("success")) {
            // So it also reads until systemd has noticed the exit.
            return get("ActiveState").equals("active")
                    ? Optional.empty()
                    : Optional.of(new Pulse.Reading(Condition.STOPPED, process + " ended in good order, says systemd"));
        }
        return Optional.of(new Pulse.Reading(
                Condition.CRASHED, process + " failed with " + Words.printable(result) + ", says systemd"));
    }

    private String get(String property) {
        return properties.getOrDefault(property, "");
    }
}
