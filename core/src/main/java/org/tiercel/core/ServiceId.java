package org.tiercel.core;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * One of Nova's or Cinder's RPC services.
 *
 * @param place a compute's host, or a cinder-volume's {@code host@backend}; for a service whose workers share a queue, the name of their bus
 */
public record ServiceId(String binary, String place) {
    public static final String API = "nova-api";
    public static final String COMPUTE = "nova-compute";
    public static final String CONDUCTOR = "nova-conductor";
    public static final String SCHEDULER = "nova-scheduler";
    public static final String VOLUME = "cinder-volume";
    public static final String VOLUME_SCHEDULER = "cinder-scheduler";

    public static ServiceId compute(String host) {
        return new ServiceId(COMPUTE, host);
    }

    public static ServiceId conductor(String bus) {
        return new ServiceId(CONDUCTOR, bus);
    }

    public static ServiceId scheduler(String bus) {
        return new ServiceId(SCHEDULER, bus);
    }

    public static ServiceId volume(String backend) {
        return new ServiceId(VOLUME, backend);
    }

    public static ServiceId volumeScheduler(String bus) {
        return new ServiceId(VOLUME_SCHEDULER, bus);
    }

    /** The compute, or the service of Cinder, that reads this queue. */
    public static Optional<ServiceId> reading(String queue, String bus) {
        String rest = queue.substring(queue.indexOf('.') + 1);
        // A cinder-volume's queue ends in its host once more, and a host's name may hold dots.
        int host = rest.contains("@") ? rest.indexOf('@') : rest.length() / 2;
        return Stream.of(
                        compute(rest),
                        volumeScheduler(bus),
                        volume(rest.substring(0, Math.max(0, rest.length() - host - 1))))
                .filter(service -> service.queue().equals(queue))
                .findFirst();
    }

    /** Reverses {@link #id}. */
    public static ServiceId parse(String id) {
        int colon = id.indexOf(':');
        return new ServiceId(id.substring(0, colon), id.substring(colon + 1));
    }

    public String id() {
        return binary + ":" + place;
    }

    /** Its id, less the place where that is only a bus. */
    public String label() {
        return isCompute() || binary.equals(VOLUME) ? id() : binary;
    }

    public boolean isCompute() {
        return binary.equals(COMPUTE);
    }

    public boolean isOfCinder() {
        return binary.equals(VOLUME) || binary.equals(VOLUME_SCHEDULER);
    }

    /** Its place without a backend's name. */
    public String host() {
        return binary.equals(VOLUME) ? place.replaceFirst("@.*", "") : place;
    }

    /** The queue that it reads, which is also the routing key of messages to it. */
    public String queue() {
        return switch (binary) {
            case COMPUTE -> "compute." + place;
            case VOLUME -> VOLUME + "." + place + "." + host();
            case VOLUME_SCHEDULER -> binary;
            default -> binary.substring("nova-".length());
        };
    }

    @Override
    public String toString() {
        return isCompute() || binary.equals(VOLUME) ? binary + " on " + place : binary;
    }
}
