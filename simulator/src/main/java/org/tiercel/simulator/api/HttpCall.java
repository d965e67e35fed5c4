package org.tiercel.simulator.api;

import org.jspecify.annotations.Nullable;

/**
 * A call that was meant to change the cloud, whether or not it did.
 *
 * @param service {@code compute} or {@code placement}
 * @param path below the service's endpoint, such as {@code /servers/ID/action}
 * @param user null where the token was refused
 */
public record HttpCall(
        String service,
        String method,
        String path,
        String body,
        @Nullable String user,
        int status) {}
