package org.tiercel.core;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Makes what has been written outlive a loss of power. */
public final class Disk {
    private Disk() {}

    /** Of a file, its content; of a folder, the names in it. */
    public static void sync(Path path) throws IOException {
        try (var channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** A file that is new, or newly moved, lasts only once its folder has been synced too. */
    public static void syncNameOf(Path file) throws IOException {
        sync(requireNonNull(file.toAbsolutePath().getParent()));
    }
}
