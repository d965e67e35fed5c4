package org.tiercel.core.cloud;

/** An entry of Cinder's {@code os-services}. A cinder-volume's host is spelled {@code host@backend}. */
public record VolumeService(String binary, String host, boolean up, boolean disabled) {}
