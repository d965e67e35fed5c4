package org.tiercel.simulator.nova;

/** Everything that the cloud believes. What really runs is in {@link Hypervisors}. */
public record Database(Instances instances, Actions actions, Services services, Placement placement) {}
