package org.tiercel.simulator.base;

import java.time.Duration;
import java.util.Base64;
import java.util.SplittableRandom;
import java.util.UUID;

/** Chance that comes from a seed. */
public final class Dice {
    private final SplittableRandom random;

    public Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Dice of their own, so that how often one part rolls does not change what another gets. */
    public Dice split() {
        return new Dice(random.nextLong());
    }

    /** Of version 4, like OpenStack's. */
    public String uuid() {
        return new UUID((random.nextLong() & ~0xf000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE)
                .toString();
    }

    public String requestId() {
        return "req-" + uuid();
    }

    public String hex() {
        return uuid().replace("-", "");
    }

    /** Letters and digits. */
    public String text(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes).replaceAll("[+/]", "0").substring(0, length);
    }

    /** With the look and length of Keystone's. */
    public String token() {
        return "gAAAAAB" + text(176);
    }

    public Duration millis(int least, int most) {
        return Duration.ofMillis(random.nextInt(least, most + 1));
    }
}
