package org.tiercel.core;

import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Who steered Tiercel, and how. */
public interface Trail {
    enum Action {
        APPROVE,
        REJECT,
        PAUSE,
        RESUME,
        SILENCE,
        END_SILENCE,
        STACK_UP,
        STACK_DOWN,
        STACK_COMPILE,
        SPOT_PRICE
    }

    enum Outcome {
        /** Written before the action. It stays where the action's end is not known. */
        ASKED,
        DONE,
        REFUSED
    }

    /** How the user was known. */
    enum Method {
        NONE,
        TOKEN,
        KEYSTONE
    }

    /**
     * @param address the peer's, which may be a proxy's
     * @param target the id of a repair, or of a silence whose host is not known, or the name of a host, a stack or a flavor
     * @param summary what was done, or why it was not
     */
    record Entry(
            String id,
            Instant at,
            String user,
            Method method,
            String address,
            Action action,
            @Nullable String target,
            String summary,
            Outcome outcome) {
        public Entry ended(Outcome how, String words) {
            return new Entry(id, at, user, method, address, action, target, words, how);
        }

        public Entry about(String name) {
            return new Entry(id, at, user, method, address, action, name, summary, outcome);
        }
    }

    /** Returns once it is stored. It replaces an entry with the same id. */
    void write(Entry entry) throws IOException, InterruptedException;

    /** The same without waiting: it is shown at once, and stored as soon as it can be. */
    void note(Entry entry);

    /** In no order. Does not block. */
    Collection<Entry> entries();
}
