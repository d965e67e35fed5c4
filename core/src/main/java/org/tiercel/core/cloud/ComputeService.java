package org.tiercel.core.cloud;

/** A nova-compute in {@code os-services}. */
public record ComputeService(String host, boolean up, boolean disabled, boolean forcedDown) {}
