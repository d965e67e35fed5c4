package org.tiercel.core.cloud;

/** A resource provider in Placement. A nested one has the id of another as its root. */
public record Provider(String id, String name, String rootId, long generation) {}
