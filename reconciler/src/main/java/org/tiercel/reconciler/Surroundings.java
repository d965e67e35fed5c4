package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Hosts;
import org.tiercel.core.cloud.ServiceRecord;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.spy.Spies;
import org.tiercel.core.spy.Watched;

/** All that the repairs of services and hosts can look at. */
record Surroundings(
        Cloud cloud, Hosts hosts, Spies spies, Situation situation, Recovery recovery, InstantSource clock) {
    static final String RESOLVED = "its finding was resolved first";

    private static final Duration TO_HEAR_ALL = Duration.ofSeconds(10);

    Instant now() {
        return clock.instant();
    }

    boolean hasPassed(Duration time, @Nullable Instant since) {
        return since != null && !now().isBefore(since.plus(time));
    }

    /** Waits, and fails with the same words once the time is up. */
    Verdict waitFor(String what, Duration time, @Nullable Instant since) {
        return hasPassed(time, since)
                ? Verdict.failed("waited " + Words.of(time) + " in vain " + what)
                : new Verdict.Wait("waits " + what);
    }

    /** For a call that is harmless twice, and whose effect does not show. */
    Verdict repeatOr(Entry entry, int index, String what) {
        boolean due = hasPassed(Runner.UNKNOWN_OUTCOME, entry.call(index).sentAt());
        boolean inTime = !hasPassed(Runner.UNREACHABLE, entry.startedAt());
        return entry.mayRepeat() || (due && inTime)
                ? Verdict.AGAIN
                : waitFor(what, Runner.UNREACHABLE, entry.startedAt());
    }

    /** The repair's finding as it stands now. */
    Optional<Finding> openFinding(Entry entry) {
        return situation.openFindings().flatMap(entry::findingAmong);
    }

    Optional<Instant> upSince(String layer, String host) {
        return situation
                .layer(Layer.id(layer, host))
                .filter(found -> found.state() == Layer.State.UP)
                .map(Layer::since);
    }

    boolean isHeard(String host) {
        return spies.heard(host).isPresent();
    }

    /** Not the opposite of {@link #isHeard}: after a start, a takeover or a gap, nobody has been heard yet. */
    boolean isSilent(String host) {
        return spies.listenedFor().compareTo(TO_HEAR_ALL) >= 0 && !isHeard(host);
    }

    Optional<Watched> watched(String layer, String host) {
        return spies.heard(host).stream()
                .flatMap(beat -> beat.layers().stream())
                .filter(watched -> watched.layer().equals(layer))
                .findFirst();
    }

    ServiceRecord service(String host) throws CloudException {
        return hosts.service(host)
                .orElseThrow(() -> new CloudException(
                        CloudException.Outcome.NOT_SENT, "Nova no longer lists a compute on " + Words.printable(host)));
    }

    /** Makes one of the calls that change a compute. */
    Verdict update(Entry entry, int index) throws CloudException {
        String serviceId = requireNonNull(entry.aim().serviceId());
        return new Verdict.Done(cloud.send(entry.call(index).act(), serviceId).orElse(null));
    }
}
