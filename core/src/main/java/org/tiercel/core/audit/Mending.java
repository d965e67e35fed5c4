package org.tiercel.core.audit;

import java.util.List;
import org.tiercel.core.repair.RepairKind;

/**
 * The calls that would mend a resource, in order.
 *
 * @param doubts why a person must approve them whatever the mode, in words that are the same at every look
 */
public record Mending(RepairKind kind, String summary, List<Fix> fixes, List<String> doubts) {}
