package org.tiercel.reconciler;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Mending;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.rules.audit.Audit;

/** Mends a leak or a mismatch by the rules that found it. */
record AuditTreatment(Duration maxIntentAge) implements Treatment {
    @Override
    public boolean treats(Finding finding) {
        return finding.kind() == Finding.Kind.ORPHAN || finding.kind() == Finding.Kind.STATE_MISMATCH;
    }

    @Override
    public Plan plan(Finding finding, Sight sight) {
        var flaw = flaw(finding, sight);
        if (flaw.isEmpty()) {
            return new NotNow("a fresh look does not show the flaw");
        }
        Mending mending = flaw.get().mending();
        if (mending == null || mending.fixes().isEmpty()) {
            return new NotNow("only a person can mend it");
        }
        var doubts = new LinkedHashSet<>(mending.doubts());
        if (doubts.isEmpty() && mending.kind().isNeverAutomatic()) {
            doubts.add(Words.of(mending.kind()) + " is never automatic");
        }
        boolean repeats = mending.kind() == RepairKind.RETRY_DELETE
                || (mending.kind() == RepairKind.MATCH_GUEST && doubts.isEmpty());
        if (repeats && !wasJustAsked(sight)) {
            doubts.add("the request is older than " + Words.of(maxIntentAge));
        }
        return new Mend(new Mending(mending.kind(), mending.summary(), mending.fixes(), List.copyOf(doubts)));
    }

    private boolean wasJustAsked(Sight sight) {
        return Optional.ofNullable(sight.dossier().snapshot())
                .map(Snapshot::action)
                .filter(action -> action.startedAt().plus(maxIntentAge).isAfter(sight.now()))
                .isPresent();
    }

    @Override
    public Plan resume(Entry entry, int index, Sight sight) {
        Plan plan = plan(entry.finding(), sight);
        if (!(plan instanceof Mend mend)) {
            return plan;
        }
        // The calls that have been made may not show yet.
        Mending all = mend.mending();
        var made = entry.chore().fixes().subList(0, index);
        var left = all.fixes().stream()
                .filter(fix -> made.stream().noneMatch(fix::hasSameAim))
                .toList();
        return new Mend(new Mending(all.kind(), all.summary(), left, all.doubts()));
    }

    @Override
    public boolean shows(Entry entry, int index, Sight sight) {
        Fix fix = entry.chore().fixes().get(index);
        return hasWitnesses(entry, sight)
                && flaw(entry.finding(), sight)
                        .map(flaw -> flaw.mending() != null
                                && flaw.mending().fixes().stream().noneMatch(fix::hasSameAim))
                        .orElse(true);
    }

    /** A flaw is also hidden while its server has a task, and while the spy that saw it is silent. */
    @Override
    public Optional<Verdict> outcome(Entry entry, Sight sight) {
        boolean atRest = sight.server().map(Server::taskState).isEmpty();
        boolean undeleted = entry.acts().contains(Act.DELETE)
                && sight.server()
                        .filter(server -> !server.vmState().equals("soft-delete"))
                        .isPresent();
        return atRest
                        && !undeleted
                        && hasWitnesses(entry, sight)
                        && flaw(entry.finding(), sight).isEmpty()
                ? Optional.of(Verdict.verified("a fresh look no longer shows the flaw"))
                : Optional.empty();
    }

    private static boolean hasWitnesses(Entry entry, Sight sight) {
        return sight.guests().keySet().containsAll(entry.chore().guestOn());
    }

    private static Optional<Flaw> flaw(Finding finding, Sight sight) {
        return Audit.judge(sight.dossier(), seen(finding, sight)).filter(flaw -> flaw.reason() == finding.reason());
    }

    static String serverOf(Finding finding) {
        return finding.details().getOrDefault("server_id", finding.subject().id());
    }

    private static Seen seen(Finding finding, Sight sight) {
        String serverId = serverOf(finding);
        List<String> running = sight.hostsRunning(serverId);
        // A spy that sees no guest at all may be blind to its hypervisor.
        String keen = finding.details().get(Audit.NO_GUEST_ON);
        String missingOn = sight.server()
                .map(Server::host)
                .filter(host -> !running.contains(host) && sight.guests().containsKey(host))
                .filter(host -> host.equals(keen)
                        || !sight.guests().getOrDefault(host, Set.of()).isEmpty())
                .orElse(null);
        return new Seen(finding.details().get(Seen.FORGOTTEN_BY), running, missingOn);
    }
}
