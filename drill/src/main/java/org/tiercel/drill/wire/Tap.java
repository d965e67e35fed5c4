package org.tiercel.drill.wire;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A proxy in front of a service.
 *
 * @param from the only service that uses it; null where the provider must tell
 */
public record Tap(
        Service service,
        Protocol protocol,
        InetSocketAddress listen,
        InetSocketAddress to,
        @Nullable Service from) {
    public enum Protocol {
        AMQP,
        HTTP,
        MYSQL
    }
}
