package org.tiercel.reconciler;

/** Notices, for one thread of rounds, when the lease has been won anew. */
final class Term {
    private final Journal journal;
    private final Gatekeeper keeper;
    private String lease = "";

    Term(Journal journal, Gatekeeper keeper) {
        this.journal = journal;
        this.keeper = keeper;
    }

    /**
     * Whether a round may run. Another leader may have worked before a new term, so the journal first catches up.
     *
     * @param forget drops what the caller remembers of an earlier term
     */
    boolean enter(Runnable forget) throws Exception {
        var held = keeper.lease();
        if (held.isEmpty() || !journal.isAvailable()) {
            return false;
        }
        if (!held.get().equals(lease)) {
            journal.catchUp();
            forget.run();
            lease = held.get();
        }
        return true;
    }
}
