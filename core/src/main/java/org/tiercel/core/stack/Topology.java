package org.tiercel.core.stack;

import java.time.Instant;

/**
 * A record of the topology log.
 *
 * @param sealed encrypted, since a template's parameters and user data hold passwords
 */
public record Topology(String stack, int revision, Instant at, String sealed) {}
