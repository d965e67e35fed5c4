package org.tiercel.rules;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Many failures at once are one failure: names what they have in common. The reconciler brakes on its finding. */
final class MassFailure {
    static final Subject CLOUD = new Subject(Subject.Type.CLOUD, "cloud", "the cloud");

    private static final Set<Subject.Type> REQUESTED =
            Set.of(Subject.Type.SERVER, Subject.Type.VOLUME, Subject.Type.VOLUME_SNAPSHOT);

    /**
     * @param owner the service that failed, or that had the request
     * @param at when the evidence was first complete
     */
    record Failure(Subject subject, ServiceId owner, Finding.Reason reason, Instant at) {}

    private final Ledger ledger;
    private final Limits limits;
    private final Findings findings;

    MassFailure(Ledger ledger, Limits limits, Findings findings) {
        this.ledger = ledger;
        this.limits = limits;
        this.findings = findings;
    }

    /** @param silence of many hosts at once, which says more than any count */
    void tick(Scene scene, List<Failure> news, @Nullable Trouble silence) {
        news.forEach(failure -> ledger.failures.put(failure.subject().id(), failure));
        for (Failure failure : ledger.failures.values()) {
            if (scene.passed(failure.at(), Patience.MASS_WINDOW)) {
                ledger.failures.remove(failure.subject().id());
            }
        }
        var requests = recent(true);
        var services = recent(false);
        if (scene.isReplay()) {
            return;
        }
        if (silence != null) {
            findings.raise(CLOUD, silence.why(), silence.layers(), scene.now());
        } else if (services.size() >= limits.massServices()) {
            boolean hosts =
                    services.stream().anyMatch(failure -> failure.subject().type() == Subject.Type.HOST);
            raise(scene, services, hosts ? "hosts or services have failed" : "services have failed");
        } else if (requests.size() >= limits.massRequests()) {
            raise(scene, requests, "requests have gone nowhere");
        } else {
            findings.resolve(CLOUD.type(), CLOUD.id(), "failures have become rare again", scene.now());
        }
    }

    private List<Failure> recent(boolean requests) {
        return ledger.failures.values().stream()
                .filter(failure -> REQUESTED.contains(failure.subject().type()) == requests)
                .toList();
    }

    private void raise(Scene scene, List<Failure> failures, String what) {
        var shown = failures.stream().limit(Trouble.AFFECTED_SHOWN).toList();
        var why = new Explanation(
                Finding.Reason.MASS_FAILURE,
                "%d %s within %s".formatted(failures.size(), what, Words.of(Patience.MASS_WINDOW)),
                commonCause(scene, failures),
                "Automatic repairs have stopped. Mend the common cause, look over the proposed repairs, then run: tiercel resume",
                shown.stream()
                        .map(failure -> new Evidence(
                                failure.at(),
                                Evidence.Source.TIERCEL,
                                failure.subject().name() + ": " + Words.of(failure.reason())))
                        .toList());
        findings.raise(CLOUD, why, shown.stream().map(Failure::subject).toList(), scene.now());
    }

    private static String commonCause(Scene scene, List<Failure> failures) {
        var owners = failures.stream().map(Failure::owner).distinct().toList();
        if (owners.size() == 1) {
            return "all %d were for %s".formatted(failures.size(), owners.get(0));
        }
        var buses = owners.stream()
                .flatMap(owner -> Stream.ofNullable(scene.busOf(owner)))
                .distinct()
                .toList();
        if (buses.isEmpty()) {
            return "they involve %d services: look at what their hosts share".formatted(owners.size());
        }
        return buses.size() == 1
                ? "they involve %d services, which share the bus %s: look at that broker and its network"
                        .formatted(owners.size(), buses.get(0))
                : "they involve %d services on %d buses: look at the network".formatted(owners.size(), buses.size());
    }
}
