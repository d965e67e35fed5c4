package org.tiercel.rules.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;

/** A dossier and what Tiercel saw, with the questions that every rule asks of them. */
record Facts(Dossier dossier, Seen seen) {
    /** Whatever changed more lately than this may be in the middle of a request. */
    static final Duration SETTLED = Duration.ofSeconds(15);

    /** A live migration's source goes on cleaning up after the server's task has ended. */
    private static final Duration LIVE_MIGRATION_SETTLED = Duration.ofMinutes(5);

    /** Not a build, a resize that waits for its owner, or a server that is shelved or soft-deleted. */
    private static final Set<String> AT_REST = Set.of("active", "stopped", "paused", "suspended", "rescued", "error");

    static boolean isAtRest(Server server) {
        return server.taskState() == null && AT_REST.contains(server.vmState());
    }

    String id() {
        return dossier.subject().id();
    }

    @Nullable
    Server server() {
        return dossier.snapshot() == null ? null : dossier.snapshot().server();
    }

    @Nullable
    ServerAction action() {
        return dossier.snapshot() == null ? null : dossier.snapshot().action();
    }

    boolean isOlder(Instant then, Duration age) {
        return !then.plus(age).isAfter(dossier.at());
    }

    /** The server, where it is at rest and nothing has lately been asked of it. */
    Optional<Server> idleServer() {
        ServerAction action = action();
        boolean idle = (action == null || isOlder(action.startedAt(), SETTLED))
                && dossier.migrations().stream().allMatch(this::isStill);
        return Optional.ofNullable(server()).filter(server -> idle && isAtRest(server));
    }

    private boolean isStill(Migration migration) {
        boolean live = migration.isUnderWay() && migration.type().equals("live-migration");
        return migration.updatedAt() == null || isOlder(migration.updatedAt(), live ? LIVE_MIGRATION_SETTLED : SETTLED);
    }

    boolean isDown(@Nullable String host) {
        return dossier.computes().stream()
                .anyMatch(compute -> compute.host().equals(host) && (!compute.up() || compute.forcedDown()));
    }

    boolean isForgottenBy(String serverId) {
        return serverId.equals(seen.forgottenBy());
    }

    /** Whether the server that is gone is known to have been Nova's. */
    boolean wasNovas(String serverId) {
        return isForgottenBy(serverId) || !dossier.history().isEmpty();
    }

    List<Allocation> heldBy(String consumerId) {
        return dossier.allocations().stream()
                .filter(held -> held.consumerId().equals(consumerId))
                .toList();
    }

    /** Empty for a provider that is shared, or is not Nova's. */
    Optional<String> hostOf(Allocation held) {
        return dossier.providers().stream()
                .filter(provider -> provider.id().equals(held.providerId()))
                .findFirst()
                .map(Provider::host);
    }

    List<String> hostsOf(String consumerId) {
        return heldBy(consumerId).stream()
                .flatMap(held -> hostOf(held).stream())
                .distinct()
                .sorted()
                .toList();
    }
}
