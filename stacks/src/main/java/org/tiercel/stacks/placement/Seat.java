package org.tiercel.stacks.placement;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a resource was placed, and what it takes there.
 *
 * @param site a compute's hypervisor, or a storage back end as {@code host@name}
 * @param volumeType the one that leads Cinder to that back end
 */
public record Seat(
        String site, String host, String zone, @Nullable String volumeType, Map<String, Long> demand) {}
