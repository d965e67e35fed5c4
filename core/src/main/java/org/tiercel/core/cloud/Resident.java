package org.tiercel.core.cloud;

import java.util.Map;

/**
 * A server, with what decides whether it can be moved off its host.
 *
 * @param launched whether its build ever finished
 * @param hasLocalDisk whether its root disk, or an ephemeral one, is not a volume
 * @param hints its metadata whose keys begin with {@link #HINT}
 */
public record Resident(Server server, boolean launched, boolean hasLocalDisk, Map<String, String> hints) {
    public static final String HINT = "tiercel:";
}
