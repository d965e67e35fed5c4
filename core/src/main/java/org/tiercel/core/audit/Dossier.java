package org.tiercel.core.audit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Snapshot;

/**
 * Fresh reads by id of one resource, and of all that bears on it. It is small, and holds no secret.
 *
 * @param at when the first read began
 * @param snapshot the server that the resource is, or belongs to; null where Nova says that there is none
 */
public record Dossier(Instant at, Subject subject, @Nullable Snapshot snapshot) {}
