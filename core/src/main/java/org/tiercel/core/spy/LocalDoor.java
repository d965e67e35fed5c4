package org.tiercel.core.spy;

/**
 * Where a spy on Tiercel's own machine finds it. This holds no secret: the spy must be able to read the folder.
 *
 * @param trustDir an absolute path
 */
public record LocalDoor(String bootstrapServers, String prefix, String trustDir) {}
