package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Event.VolumeStep.Kind;
import org.tiercel.core.Evidence;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeSnapshot;
import org.tiercel.rules.VolumeTable;

/** Reads the volumes that the detectors ask about, and tells them of the requests that a listing shows. */
public final class VolumeWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(VolumeWatch.class);
    private static final int MOST_ASKED = 1000;

    private final Examiner examiner;
    private final Outlet<Event> events;
    private final BlockingQueue<Subject> asked = new LinkedBlockingQueue<>(MOST_ASKED);
    private final List<Roster> rosters;
    private final Worker reader;

    VolumeWatch(Examiner examiner, Outlet<Event> events, List<Roster> rosters) {
        this.rosters = rosters;
        this.examiner = examiner;
        this.events = events;
        reader = Worker.start("reading volumes", Duration.ZERO, this::answerOne);
    }

    public void obey(Command command) {
        if (command instanceof Command.InspectVolume inspect
                && !asked.contains(inspect.subject())
                && !asked.offer(inspect.subject())) {
            LOG.debug("Too many volumes wait to be read; the detectors will ask again");
        }
    }

    private void answerOne() throws IOException, InterruptedException {
        Subject subject = asked.take();
        try {
            Dossier dossier = examiner.examine(subject);
            events.publish(List.of(new Event.VolumeReading(dossier.at(), dossier)));
        } catch (CloudException e) {
            LOG.debug("Could not read {}: {}", subject.id(), Words.printable(Words.cause(e)));
        }
    }

    /** An examiner for the audit, whose listings serve this watch too, so that Cinder is listed only once. */
    public Examiner sharedExaminer() {
        return new Examiner() {
            @Override
            public Inventory survey(Consumer<String> progress) throws InterruptedException {
                Inventory inventory = examiner.survey(progress);
                try {
                    listed(inventory);
                } catch (IOException e) {
                    LOG.debug("Kafka did not take a listing's volumes; the next will do: {}", Words.cause(e));
                }
                return inventory;
            }

            @Override
            public Dossier examine(Subject subject) throws CloudException {
                return examiner.examine(subject);
            }

            @Override
            public Optional<String> send(Fix fix) throws CloudException {
                return examiner.send(fix);
            }
        };
    }

    private void listed(Inventory inventory) throws IOException, InterruptedException {
        var services = inventory.volumeServices().stream()
                .filter(service -> service.binary().equals(ServiceId.VOLUME) && !service.disabled())
                .map(service -> ServiceId.volume(service.host()))
                .collect(Collectors.toSet());
        if (!inventory.volumeServices().isEmpty()) {
            rosters.forEach(roster -> roster.listed(services));
        }
        events.publish(found(inventory));
    }

    /** The requests that are under way by a listing, which the bus may not have shown. */
    static List<Event> found(Inventory inventory) {
        var found = new ArrayList<Event>();
        var snapshotted = inventory.volumeSnapshots().stream()
                .map(VolumeSnapshot::volumeId)
                .collect(Collectors.toSet());
        var hosts = new HashMap<String, String>();
        for (Volume volume : inventory.volumes()) {
            if (snapshotted.contains(volume.id())) {
                Optional.ofNullable(volume.host()).ifPresent(host -> hosts.put(volume.id(), host));
            }
            // A shelved server's volume is rightly reserved for as long as it is shelved.
            if (!volume.status().equals("reserved")) {
                var subject = new Subject(Subject.Type.VOLUME, volume.id(), volume.name());
                found(inventory.at(), subject, volume.status(), volume.projectId(), volume.host())
                        .ifPresent(found::add);
            }
        }
        for (VolumeSnapshot snapshot : inventory.volumeSnapshots()) {
            var subject = new Subject(Subject.Type.VOLUME_SNAPSHOT, snapshot.id(), snapshot.name());
            found(inventory.at(), subject, snapshot.status(), snapshot.projectId(), hosts.get(snapshot.volumeId()))
                    .ifPresent(found::add);
        }
        return found;
    }

    private static Optional<Event> found(
            Instant at, Subject subject, String status, String projectId, @Nullable String host) {
        return VolumeTable.find(row ->
                        row.subjectType() == subject.type() && row.statuses().contains(status))
                .map(row -> new Event.VolumeStep(
                        at,
                        row.operation(),
                        subject,
                        null,
                        Kind.FOUND,
                        Evidence.Source.API,
                        status,
                        host == null || row.isOfCompute() ? null : ServiceId.volume(host.replaceFirst("#.*", "")),
                        null,
                        Map.of("project_id", projectId)));
    }

    @Override
    public void close() {
        reader.close();
    }
}
