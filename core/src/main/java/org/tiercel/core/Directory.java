package org.tiercel.core;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;

/** The cloud's users. Every method may block, and throws where Keystone gives no verdict. */
public interface Directory {
    /** Where a user's roles are read. Roles anywhere else count for nothing. */
    record Scope(String project, String projectDomain, String userDomain) {}

    /** @param roles those in the scope, in lower case */
    record Person(String name, Set<String> roles, Duration lifeLeft) {}

    /**
     * A token for the scope; empty for a wrong password, or a user with no role there.
     *
     * @param domain null for the scope's
     */
    Optional<String> logIn(String user, @Nullable String domain, String password) throws CloudException;

    /** Empty for a token that is not good, or is for another scope. */
    Optional<Person> holderOf(String token) throws CloudException;
}
