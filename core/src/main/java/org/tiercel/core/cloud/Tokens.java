package org.tiercel.core.cloud;

import java.time.Duration;

/** Keystone's word on a user's token. */
@FunctionalInterface
public interface Tokens {
    /** How much longer it is good; zero for one that has expired or been revoked. */
    Duration lifeLeft(String token) throws CloudException;
}
