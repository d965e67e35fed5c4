package org.tiercel.core;

/** Joins a host and a port as URLs and Kafka's settings need them. */
public final class HostPort {
    private HostPort() {}

    /** An IPv6 address gets brackets, unless it has them. */
    public static String of(String host, int port) {
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }
}
