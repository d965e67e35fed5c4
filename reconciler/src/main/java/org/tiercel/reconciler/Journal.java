package org.tiercel.reconciler;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.repair.Control;

/** The repairs and the operator's switches. Every write is a compare-and-set, and the leader's fail once its lease is gone. */
interface Journal {
    /** @param released the mass failure whose brake an operator has released */
    record Switches(Control control, @Nullable String released) {
        Switches paused() {
            return new Switches(new Control(true, control.brakedBy()), released);
        }
    }

    /** Brings the listing up to date, for a new leader whose limits must count what the old one has just done. */
    void catchUp() throws Exception;

    boolean isAvailable();

    /** Oldest first. May be a moment behind the writes of other processes: {@link #read} is not. */
    List<Entry> entries();

    Optional<Entry> read(String id) throws Exception;

    void add(Entry entry, String lease) throws Exception;

    /**
     * @param lease the path of the leader's lease; null for an operator's change
     * @return false where the repair is no longer as expected
     */
    boolean replace(Entry expected, Entry changed, @Nullable String lease) throws Exception;

    /** A repair that has changed since may have left that state and come back to it, which is news. */
    void announced(Entry entry, String lease) throws Exception;

    /** Leaves a repair that has changed since it was listed. */
    void remove(Entry entry, String lease) throws Exception;

    Switches switches() throws Exception;

    Switches flip(UnaryOperator<Switches> change, @Nullable String lease) throws Exception;
}
