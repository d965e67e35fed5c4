package org.tiercel.fakes;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;

/** Dossiers that hold only what bears on a request. */
public final class FakeDossiers {
    private FakeDossiers() {}

    /** Of a resource that the cloud does not have. */
    public static Dossier empty(Instant at, Subject subject) {
        return of(at, subject, null, null, List.of(), null, List.of(), null);
    }

    public static Dossier ofServer(Instant at, Subject server, Snapshot snapshot) {
        return of(at, server, snapshot, null, List.of(), null, List.of(), null);
    }

    public static Dossier ofVolume(
            Instant at,
            Subject subject,
            Volume volume,
            List<Attachment> attachments,
            VolumeService service,
            List<ServerVolumes> attachedTo,
            @Nullable VolumeSnapshot volumeSnapshot) {
        return of(at, subject, null, volume, attachments, service, attachedTo, volumeSnapshot);
    }

    private static Dossier of(
            Instant at,
            Subject subject,
            @Nullable Snapshot snapshot,
            @Nullable Volume volume,
            List<Attachment> attachments,
            @Nullable VolumeService service,
            List<ServerVolumes> attachedTo,
            @Nullable VolumeSnapshot volumeSnapshot) {
        return new Dossier(
                at,
                subject,
                snapshot,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                volume,
                attachments,
                service,
                attachedTo,
                volumeSnapshot,
                null,
                List.of(),
                List.of(),
                false);
    }
}
