package org.tiercel.spy.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * A time on this host, by both of its clocks.
 *
 * @param boot another after each boot
 * @param sinceBoot milliseconds, by the clock that never jumps
 * @param wall milliseconds since 1970, by the clock that may
 */
public record Moment(String boot, long sinceBoot, long wall) {
    private static final String THIS_BOOT = thisBoot();

    /** On Linux, {@code nanoTime} is the kernel's monotonic clock, and so the same for every process of a boot. */
    public static Moment now() {
        return new Moment(THIS_BOOT, System.nanoTime() / 1_000_000, System.currentTimeMillis());
    }

    /** In milliseconds, and never negative. What came before a boot is at least as old as the boot. */
    public long ageAt(Moment now) {
        long age = boot.equals(now.boot) ? now.sinceBoot - sinceBoot : Math.max(now.wall - wall, now.sinceBoot);
        return Math.max(0, age);
    }

    private static String thisBoot() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        } catch (IOException e) {
            return UUID.randomUUID().toString();
        }
    }
}
