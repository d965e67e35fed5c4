package org.tiercel.core.audit;

import java.util.Optional;
import java.util.function.Consumer;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.CloudException;

/** The APIs, as an audit and its repairs use them. Safe for many threads; every call has a deadline. */
public interface Examiner {
    /**
     * Lists everything, in a number of calls that grows with pages and hosts. What fails is a gap.
     *
     * @param progress is told each stage, such as {@code ports: 2,000}
     */
    Inventory survey(Consumer<String> progress) throws InterruptedException;

    /** Throws where any read fails or a cell is down: a dossier is whole, or there is none. */
    Dossier examine(Subject subject) throws CloudException;

    /**
     * Makes the call at most once.
     *
     * @return the id that the service gave the request, if it gave one
     */
    Optional<String> send(Fix fix) throws CloudException;
}
