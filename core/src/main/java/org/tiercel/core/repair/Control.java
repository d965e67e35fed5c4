package org.tiercel.core.repair;

import org.jspecify.annotations.Nullable;

/**
 * Whether repairs may start.
 *
 * @param paused by an operator: nothing starts, not even what was approved
 * @param brakedBy the mass-failure finding that stopped automatic repairs; they stay stopped until a resume
 */
public record Control(boolean paused, @Nullable String brakedBy) {}
