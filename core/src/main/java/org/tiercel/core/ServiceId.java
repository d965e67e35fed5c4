package org.tiercel.core;

/**
 * One of Nova's RPC services.
 *
 * @param place a compute's host; for a service whose workers share a queue, the name of their bus
 */
public record ServiceId(String binary, String place) {
    public static final String COMPUTE = "nova-compute";
    public static final String CONDUCTOR = "nova-conductor";
    public static final String SCHEDULER = "nova-scheduler";

    public static ServiceId compute(String host) {
        return new ServiceId(COMPUTE, host);
    }

    public static ServiceId conductor(String bus) {
        return new ServiceId(CONDUCTOR, bus);
    }

    public static ServiceId scheduler(String bus) {
        return new ServiceId(SCHEDULER, bus);
    }

    /** Reverses {@link #id}. */
    public static ServiceId parse(String id) {
        int colon = id.indexOf(':');
        return new ServiceId(id.substring(0, colon), id.substring(colon + 1));
    }

    public String id() {
        return binary + ":" + place;
    }

    public boolean isCompute() {
        return binary.equals(COMPUTE);
    }

    /** The queue that it reads, which is also the routing key of messages to it. */
    public String queue() {
        return isCompute() ? "compute." + place : binary.substring("nova-".length());
    }

    @Override
    public String toString() {
        return isCompute() ? binary + " on " + place : binary;
    }
}
