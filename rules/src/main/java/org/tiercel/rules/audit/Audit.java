package org.tiercel.rules.audit;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.audit.Seen;

/** What has leaked, and where services disagree. The service, its repairs and {@code check} all judge by this. */
public final class Audit {
    /** A flaw counts only when two dossiers, at least this far apart, show it. */
    public static final Duration GRACE = Duration.ofSeconds(10);

    private Audit() {}

    /**
     * What is worth a dossier.
     *
     * @param guests the ids of the servers whose guests run, for each host whose spy says so now
     */
    public static List<Subject> suspects(Inventory inventory, Map<String, List<String>> guests) {
        return List.of();
    }

    public static Optional<Flaw> judge(Dossier dossier, Seen seen) {
        return Optional.empty();
    }
}
