package org.tiercel.spy.watch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Wire;
import org.tiercel.core.Words;

/** The file in which a spy remembers its processes. It is not synced: after a power cut it is void anyway. */
final class Recall {
    record State(String bootId, String host, List<Slot.Saved> layers, List<Guests.Saved> guests) {
        State {
            layers = List.copyOf(layers);
            guests = List.copyOf(guests);
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Recall.class);
    private static final Wire<State> WIRE = new Wire<>(State.class);
    private static final int LARGEST = 2 << 20;

    private final Path file;
    private @Nullable State written;
    private boolean failing;

    Recall(Path folder) {
        file = folder.resolve("processes.json");
    }

    /** Empty unless it is sound, and of this boot and this host. */
    State read(String bootId, String host) {
        try {
            if (Files.exists(file)) {
                if (!Files.isRegularFile(file) || Files.size(file) > LARGEST) {
                    throw new IOException("it is not a file of at most 2 MB");
                }
                State state = WIRE.read(Files.readAllBytes(file));
                if (bootId.equals(state.bootId()) && host.equals(state.host())) {
                    return state;
                }
            }
        } catch (IOException | SerializationException e) {
            LOG.warn(
                    "Cannot use {}, so exits while the spy was away go untold: {}",
                    file,
                    Words.shorten(Words.cause(e), 200));
        }
        return new State(bootId, host, List.of(), List.of());
    }

    /** Returns whether the file now holds the state. */
    synchronized boolean write(State state) {
        if (state.equals(written)) {
            return true;
        }
        try {
            Path draft = Files.write(file.resolveSibling("processes.json.new"), WIRE.write(state));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            written = state;
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                LOG.warn("Cannot write {}: {}", file, Words.cause(e));
            }
            failing = true;
            forget();
        }
        return !failing;
    }

    /** By an outdated file, the next run would call a process vanished that this one saw stop on request. */
    private void forget() {
        written = null;
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.debug("Cannot delete {}: {}", file, Words.cause(e));
        }
    }
}
