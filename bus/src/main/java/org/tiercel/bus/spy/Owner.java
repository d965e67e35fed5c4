package org.tiercel.bus.spy;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Whose a file is, beside whose this process is. */
public record Owner(int uid, String name) {
    public static Owner of(Path file) throws IOException {
        return new Owner(
                (Integer) Files.getAttribute(file, "unix:uid"),
                Files.getOwner(file).getName());
    }

    public static int caller() {
        try {
            // Unlike UnixSystem, this is right for a user that has no name, as in a container.
            return of(Path.of("/proc/self")).uid();
        } catch (IOException e) {
            return (int) new UnixSystem().getUid();
        }
    }

    public boolean isRoot() {
        return uid == 0;
    }
}
