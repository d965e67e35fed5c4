package org.tiercel.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ids that follow from what they name, so that doing the same work twice gives the same id. */
public final class Ids {
    private Ids() {}

    public static String of(String prefix, Object... parts) {
        String text = Stream.of(parts).map(String::valueOf).collect(Collectors.joining("\n"));
        long hash = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getMostSignificantBits();
        return prefix + "-" + HexFormat.of().toHexDigits(hash).substring(0, 12);
    }
}
