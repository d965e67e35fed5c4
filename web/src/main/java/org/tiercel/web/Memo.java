package org.tiercel.web;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The last thing worked out, kept for as long as what it was made from stays the same. */
final class Memo<T> {
    private @Nullable Object key;
    private @Nullable T value;

    synchronized T get(Object madeFrom, Supplier<T> work) {
        if (value == null || !madeFrom.equals(key)) {
            value = work.get();
            key = madeFrom;
        }
        return requireNonNull(value);
    }
}
