package org.tiercel.core.audit;

import java.time.Instant;
import java.util.List;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Volume;

/**
 * One listing of a cloud. It gives reasons to look, and proves nothing.
 *
 * @param at when it began
 */
public record Inventory(
        Instant at, List<Server> servers, List<ComputeService> computes, List<Volume> volumes, List<Gap> gaps) {}
