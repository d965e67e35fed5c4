package org.tiercel.core.cloud;

import org.jspecify.annotations.Nullable;

/**
 * A server and the last thing asked of it.
 *
 * @param action the latest, passing over locks, unlocks and resets, which start no task; null for a build request,
 *     which is a server that no cell has yet
 */
public record Snapshot(Server server, @Nullable ServerAction action) {}
