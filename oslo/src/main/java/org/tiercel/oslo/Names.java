package org.tiercel.oslo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A set of names that is asked with a range of bytes, so that no string is made of a name that is not in it. */
final class Names {
    private static final int SLOTS = 1024;

    private final @Nullable Entry[] slots = new Entry[SLOTS];

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Entry(
            String name, byte[] bytes, @Nullable Entry next) {}

    Names(Set<String> names) {
        for (String name : names) {
            byte[] bytes = name.getBytes(US_ASCII);
            int slot = slot(bytes, 0, bytes.length);
            slots[slot] = new Entry(name.intern(), bytes, slots[slot]);
        }
    }

    @Nullable
    String find(byte[] text, int from, int to) {
        for (Entry entry = slots[slot(text, from, to)]; entry != null; entry = entry.next()) {
            if (Arrays.equals(entry.bytes(), 0, entry.bytes().length, text, from, to)) {
                return entry.name();
            }
        }
        return null;
    }

    private static int slot(byte[] text, int from, int to) {
        return from == to ? 0 : ((text[from] * 31 + text[to - 1]) * 31 + to - from) & (SLOTS - 1);
    }
}
