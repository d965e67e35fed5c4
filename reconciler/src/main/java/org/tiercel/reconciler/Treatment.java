package org.tiercel.reconciler;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Mending;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.RepairKind;

/** What may be done about one family of findings, as pure functions of a fresh look. {@link Mender} does the rest. */
interface Treatment {
    /** @param guests the servers whose guests run, for each host whose spy says so now */
    record Sight(Dossier dossier, Map<String, Set<String>> guests, Instant now) {
        List<String> hostsRunning(String serverId) {
            return guests.entrySet().stream()
                    .filter(host -> host.getValue().contains(serverId))
                    .map(Map.Entry::getKey)
                    .sorted()
                    .toList();
        }

        Optional<Server> server() {
            return Optional.ofNullable(dossier.snapshot()).map(Snapshot::server);
        }
    }

    sealed interface Plan {}

    /** @param mending holds only the calls that are still to be made */
    record Mend(Mending mending) implements Plan {}

    /** Nothing is safe, and that will not change. */
    record Leave(RepairKind kind, String why) implements Plan {}

    /** Nothing is to be done as things stand. */
    record NotNow(String why) implements Plan {}

    boolean treats(Finding finding);

    Plan plan(Finding finding, Sight sight);

    /** The plan once the calls before this one have been made. */
    Plan resume(Entry entry, int index, Sight sight);

    /** Whether a call of unknown outcome has had its effect. */
    boolean shows(Entry entry, int index, Sight sight);

    /** How the repair has ended; empty while that is open. */
    Optional<Verdict> outcome(Entry entry, Sight sight);
}
