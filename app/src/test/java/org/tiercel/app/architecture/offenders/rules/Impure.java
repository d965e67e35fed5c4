package org.tiercel.app.architecture.offenders.rules;

import java.io.File;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;

public record Impure(Thread thread, File file, URI address) {
    public static List<Object> times() {
        Supplier<Instant> clock = Instant::now;
        return List.of(clock, LocalDate.now(ZoneOffset.UTC), System.currentTimeMillis(), System.nanoTime());
    }
}
