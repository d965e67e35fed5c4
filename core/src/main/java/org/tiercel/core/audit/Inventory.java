package org.tiercel.core.audit;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;

/**
 * One listing of a cloud. It gives reasons to look, and proves nothing.
 *
 * @param at when it began
 * @param servers the soft-deleted ones too
 * @param migrations those that are under way or hold an allocation, and evacuations
 * @param images only those that wait for their data
 * @param volumesOfServers the volumes that Nova holds to be attached, by the id of each server that it has listed
 */
public record Inventory(
        Instant at,
        List<Server> servers,
        List<ComputeService> computes,
        List<Migration> migrations,
        List<Port> ports,
        List<FloatingIp> floatingIps,
        List<Provider> providers,
        List<Allocation> allocations,
        List<Volume> volumes,
        List<Attachment> attachments,
        List<VolumeSnapshot> volumeSnapshots,
        List<VolumeService> volumeServices,
        List<Image> images,
        List<Gap> gaps,
        Map<String, List<String>> volumesOfServers) {
    /** Whether none of these lists is a gap. */
    public boolean isWhole(String... lists) {
        return gaps.stream().map(Gap::what).noneMatch(List.of(lists)::contains);
    }
}
