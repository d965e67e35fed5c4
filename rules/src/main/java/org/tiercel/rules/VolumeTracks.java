package org.tiercel.rules;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Event.VolumeStep;
import org.tiercel.core.Event.VolumeStep.Kind;
import org.tiercel.core.Evidence;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeSnapshot;

/** Folds what the bus and the API say of volumes into their requests, and publishes the traces. */
final class VolumeTracks {
    private final Ledger ledger;
    private final Findings findings;
    private final List<Effect> effects;

    /** By key. Those that have ended stay for an hour, and far outnumber them. */
    private final Map<String, VolumeRequest> running = new TreeMap<>();

    /** No ended request's last news is earlier, and no request's is later. */
    private Instant earliest = Instant.MAX;

    private Instant latest = Instant.MIN;

    VolumeTracks(Ledger ledger, Findings findings, List<Effect> effects) {
        this.findings = findings;
        this.ledger = ledger;
        this.effects = effects;
        ledger.volumeRequests.observe((key, before, after) -> {
            running.compute(key, (same, old) -> after != null && after.isRunning() ? after : null);
            if (after != null) {
                note(after);
            }
        });
    }

    private void note(VolumeRequest request) {
        if (!request.isRunning()) {
            earliest = Patience.earlier(earliest, request.lastNewsAt());
        }
        latest = Patience.later(latest, request.lastNewsAt());
    }

    void take(Event event) {
        if (event instanceof VolumeStep step) {
            follow(step);
        } else if (event instanceof Event.Receipt receipt) {
            handled(
                    receipt,
                    receipt.handler(),
                    first -> first.then(
                            receipt.at(),
                            Kind.BEGUN,
                            Evidence.Source.RECEIPT,
                            receipt.handler(),
                            receipt.service(),
                            receipt.worker()));
        } else if (event instanceof Event.Finish finish) {
            String how = finish.handler() + (finish.failed() ? " failed" : " finished");
            handled(
                    finish,
                    finish.handler(),
                    first -> first.then(finish.at(), Kind.ENDED, Evidence.Source.RECEIPT, how, null, null));
        } else if (event instanceof Event.VolumeReading reading) {
            read(reading.dossier());
        } else if (event instanceof Event.Probe probe && probe.consumers() == 0) {
            // It may come back with other settings.
            ledger.voices.remove(probe.service().id());
        } else if (event instanceof Event.Probe probe) {
            String id = probe.service().id();
            ledger.voices.find(id).ifPresent(known -> ledger.voices.put(id, known.after(probe)));
        }
    }

    List<VolumeRequest> running() {
        return List.copyOf(running.values());
    }

    private List<VolumeRequest> of(Subject subject) {
        return ledger.volumeRequests.startingWith(Ledger.key(subject.id(), ""));
    }

    /** A compute's records name the server and the request, but not the volume. */
    private void handled(Event.Progress event, String handler, UnaryOperator<VolumeStep> step) {
        VolumeTable.find(row -> handler.equals(row.receipt()))
                .ifPresent(row -> running().stream()
                        .filter(request -> request.row().equals(row)
                                && Objects.equals(request.first().requestId(), event.requestId()))
                        .forEach(request -> store(request.with(step.apply(request.first())))));
    }

    private void follow(VolumeStep step) {
        var fresh = new VolumeRequest(List.of(step));
        var others = of(step.subject());
        if (step.kind() == Kind.FOUND) {
            if (others.stream()
                    .noneMatch(other -> other.isRunning() || other.lastNewsAt().isAfter(step.at()))) {
                store(fresh);
            }
            return;
        }
        var known = ledger.volumeRequests.find(fresh.key());
        if (known.isEmpty()) {
            others.stream()
                    .filter(other -> other.isRunning() && replaces(step, other))
                    .forEach(other -> store(other.ended(step.at(), "a later request took its place")));
        }
        var request = known.map(old -> old.with(step)).orElse(fresh);
        store(request);
        request.last(Kind.CAST).filter(cast -> request.has(Kind.BEGUN)).ifPresent(this::heard);
    }

    /** Cinder takes one request for a volume at a time, but several servers may attach the same volume. */
    private static boolean replaces(VolumeStep step, VolumeRequest other) {
        String server = step.details().get("server_id");
        String otherServer = other.details().get("server_id");
        return other.has(Kind.FOUND)
                || (step.kind() == Kind.CAST && (server == null || otherServer == null || server.equals(otherServer)));
    }

    private void heard(VolumeStep cast) {
        ServiceId owner = cast.owner();
        if (owner != null && owner.binary().equals(ServiceId.VOLUME)) {
            Voice known = ledger.voices.find(owner.id()).orElse(Voice.of(cast.at()));
            ledger.voices.put(owner.id(), known.begunCastOf(cast.at()));
        }
    }

    private void read(Dossier dossier) {
        String id = dossier.subject().id();
        String status = status(dossier);
        for (VolumeRequest request : of(dossier.subject())) {
            if (!request.isRunning() || !dossier.at().isAfter(request.first().at())) {
                continue;
            }
            if (status != null && request.row().statuses().contains(status)) {
                if (ledger.volumeReadings
                        .find(id)
                        .filter(old -> old.at().isAfter(dossier.at()))
                        .isEmpty()) {
                    ledger.volumeReadings.put(id, dossier);
                }
                continue;
            }
            ServiceId owner = request.owner();
            if (owner != null && request.position().kind() == Kind.CAST && !wasReported(request)) {
                // It did the work without a word, so its silence proves nothing.
                ledger.voices.remove(owner.id());
            }
            store(request.ended(dossier.at(), status == null ? "it is gone" : "it is now " + status));
        }
    }

    private boolean wasReported(VolumeRequest request) {
        return findings.open(request.subject().type(), request.subject().id()).isPresent();
    }

    /** Null where it is gone. */
    static @Nullable String status(Dossier dossier) {
        return dossier.subject().type() == Subject.Type.VOLUME_SNAPSHOT
                ? Optional.ofNullable(dossier.volumeSnapshot())
                        .map(VolumeSnapshot::status)
                        .orElse(null)
                : Optional.ofNullable(dossier.volume()).map(Volume::status).orElse(null);
    }

    private void store(VolumeRequest request) {
        if (!request.equals(ledger.volumeRequests.get(request.key()))) {
            ledger.volumeRequests.put(request.key(), request);
            effects.add(new Effect.ShowTrace(request.key(), request.trace()));
        }
    }

    /** Forgets what ended long ago, and what a clock that went back has left in the future. */
    void tidy(Scene scene) {
        Instant now = scene.now();
        if (Patience.isAhead(latest, now) || scene.passed(earliest, Patience.MEMORY)) {
            tidyRequests(scene);
        }
        ledger.volumeReadings.replaceIf(
                known -> Patience.isAhead(known.at(), now)
                        || of(known.subject()).stream().noneMatch(VolumeRequest::isRunning),
                known -> null);
        ledger.voices.replaceIf(known -> known.isAhead(now), known -> Voice.of(Patience.earlier(known.begun(), now)));
    }

    private void tidyRequests(Scene scene) {
        earliest = Instant.MAX;
        latest = Instant.MIN;
        for (VolumeRequest request : ledger.volumeRequests.values()) {
            if (Patience.isAhead(request.lastNewsAt(), scene.now())) {
                store(request.rewound(scene.now()));
            } else if (!request.isRunning() && scene.passed(request.lastNewsAt(), Patience.MEMORY)) {
                ledger.volumeRequests.remove(request.key());
                effects.add(new Effect.ShowTrace(request.key(), null));
            } else {
                note(request);
            }
        }
    }
}
