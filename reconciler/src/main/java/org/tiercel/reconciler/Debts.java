package org.tiercel.reconciler;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.ServiceRecord;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.Call;
import org.tiercel.core.repair.RepairRecord.State;

/** What the journal says that Tiercel has done to computes, and not yet undone. Pure. */
final class Debts {
    /** For each host, the last repair that took its compute out of service, if nothing has put that right. */
    private final Map<String, Entry> owed = new TreeMap<>();
    /** For each host, the undoing since then that is not over, has failed or was rejected. */
    private final Map<String, Entry> taken = new HashMap<>();

    /** @param entries oldest first */
    Debts(List<Entry> entries) {
        for (Entry entry : entries) {
            if (forcesDown(entry) || (entry.is(RepairKind.DISABLE_COMPUTE) && entry.hasActed())) {
                owed.put(entry.aim().host(), entry);
                taken.remove(entry.aim().host());
            } else if (entry.is(RepairKind.ENABLE_COMPUTE) || entry.is(RepairKind.READMIT_HOST)) {
                if (entry.is(State.VERIFIED) || entry.is(State.SKIPPED)) {
                    owed.remove(entry.aim().host());
                    taken.remove(entry.aim().host());
                } else {
                    taken.put(entry.aim().host(), entry);
                }
            }
        }
    }

    static boolean forcesDown(Entry entry) {
        return entry.repair().calls().stream()
                .anyMatch(call -> call.stage() != Call.Stage.PLANNED
                        && (call.act() == Act.FORCE_DOWN || call.act() == Act.FORCE_DOWN_AND_DISABLE));
    }

    Set<String> hosts() {
        return owed.keySet();
    }

    Optional<Entry> owed(String host) {
        return Optional.ofNullable(owed.get(host));
    }

    boolean isTaken(String host) {
        return taken.containsKey(host);
    }

    /** Nova does not record who forced a compute down. */
    boolean hasForcedDown(ServiceRecord service) {
        return service.compute().forcedDown()
                && (service.isMarkedFenced()
                        || owed(service.compute().host())
                                .filter(Debts::forcesDown)
                                .isPresent());
    }

    /** Whether pruning the repair would lose a debt, or an operator's word on one. */
    boolean needs(Entry entry) {
        return entry.isRecovery()
                && (entry.equals(owed.get(entry.aim().host()))
                        || entry.equals(taken.get(entry.aim().host())));
    }
}
