package org.tiercel.core.audit;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;

/**
 * Fresh reads by id of one resource, and of all that bears on it. It is small, and holds no secret.
 *
 * @param at when the first read began
 * @param snapshot the server that the resource is, or belongs to; null where Nova says that there is none
 * @param volume null where it is gone, or does not bear on the subject; so too the volume's snapshot and the image
 * @param volumeService the cinder-volume that has the volume
 * @param attachedTo one for each server that an attachment names; in a server's dossier, that server, if there is a Cinder
 * @param history the server's latest actions without their steps, read for an image and for a server that is gone; Nova
 *     keeps those of a deleted server until its rows are archived
 * @param computes those of the hosts that bear on the subject
 * @param hasPlacement whether allocations were read, so that having none means something
 */
public record Dossier(
        Instant at,
        Subject subject,
        @Nullable Snapshot snapshot,
        List<Migration> migrations,
        List<Port> ports,
        List<FloatingIp> floatingIps,
        List<Provider> providers,
        List<Allocation> allocations,
        @Nullable Volume volume,
        List<Attachment> attachments,
        @Nullable VolumeService volumeService,
        List<ServerVolumes> attachedTo,
        @Nullable VolumeSnapshot volumeSnapshot,
        @Nullable Image image,
        List<ServerAction> history,
        List<ComputeService> computes,
        boolean hasPlacement) {}
