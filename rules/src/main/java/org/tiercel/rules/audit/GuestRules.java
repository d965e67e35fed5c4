package org.tiercel.rules.audit;

import java.util.List;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairKind;

/** A guest that runs though its server is gone. Only a spy can see one. */
final class GuestRules {
    private GuestRules() {}

    static Optional<Flaw> judge(Facts facts) {
        List<String> hosts = facts.seen().guestOn().stream().sorted().toList();
        if (facts.server() != null || hosts.isEmpty()) {
            return Optional.empty();
        }
        String id = facts.id();
        String where = String.join(" and ", hosts);
        boolean novas = facts.wasNovas(id);
        Draft draft = new Draft(
                        facts,
                        Finding.Reason.GUEST_ORPHANED,
                        "A guest runs on %s with no server".formatted(where),
                        "Nova has no server %s, so the guest uses resources and addresses that Nova counts as free"
                                .formatted(id))
                .aboutGone(id)
                .detail("host", hosts.get(0))
                .command("virsh destroy {}  # on {}" + (novas ? "" : ", only if it is nobody's"), id, where)
                .doubtIf(
                        !facts.isForgottenBy(id),
                        "Tiercel did not see this guest running when its server was deleted, so someone may have started it since");
        for (String host : hosts) {
            draft.spied("The spy on %s sees the guest running".formatted(host))
                    .mend(
                            RepairKind.END_GUEST,
                            "End the guest of %s on %s".formatted(id, where),
                            Fix.of(Act.END_GUEST, host + "/" + id));
        }
        return draft.advise(
                novas
                        ? "End the guest. Its compute removes the disks of a deleted server within half an hour, by default."
                        : "Nova has no record of it, so it may be another cloud's, or made by hand. Find out whose it is first.");
    }
}
