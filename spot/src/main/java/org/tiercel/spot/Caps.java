package org.tiercel.spot;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Tariff;
import org.tiercel.core.spy.Capping;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;

/** Drives the caps in force on each host toward their targets, and renews them before they lapse. */
final class Caps {
    private static final Duration RETRY = Duration.ofSeconds(3);

    /** @param percent of each vCPU */
    record Limit(double percent, int vcpus) {
        boolean slows() {
            return percent < Tariff.FULL;
        }

        int millicores() {
            return (int) Math.round(percent * 10 * vcpus);
        }
    }

    private final Capping spies;
    private final long epoch;
    private final Duration lapseAfter;
    private final Map<String, Line> lines = new HashMap<>();

    /** @param stored as the last leader left them, whose orders may still stand */
    Caps(Capping spies, long epoch, Duration lapseAfter, Collection<SpotServer> stored, Instant now) {
        this.spies = spies;
        this.epoch = epoch;
        this.lapseAfter = lapseAfter;
        for (SpotServer server : stored) {
            if (server.host() != null) {
                Line line = lines.computeIfAbsent(server.host(), host -> new Line(host, now));
                if (server.cap() < Tariff.FULL) {
                    line.inForce.put(server.id(), server.cap());
                }
            }
        }
    }

    /**
     * @param targets by host, for each server that runs
     * @param unready hosts whose targets are not all known yet
     */
    void steer(Map<String, Map<String, Limit>> targets, Set<String> unready, Instant now) {
        targets.forEach((host, limits) -> {
            if (limits.values().stream().anyMatch(Limit::slows)) {
                lines.computeIfAbsent(host, name -> new Line(name, now));
            }
        });
        lines.values()
                .removeIf(line ->
                        !unready.contains(line.host) && line.steer(targets.getOrDefault(line.host, Map.of()), now));
    }

    double inForce(@Nullable String host, String serverId) {
        Line line = lines.get(host);
        return line == null ? Tariff.FULL : line.inForce.getOrDefault(serverId, Tariff.FULL);
    }

    /** Whether the server has the cap, by a word of its spy's that still counts. */
    boolean has(@Nullable String host, String serverId, double cap) {
        Line line = lines.get(host);
        return inForce(host, serverId) == cap && (cap == Tariff.FULL || line == null || !line.inDoubt);
    }

    /** Why the server's cap is not its target; empty while that may only be a matter of time. */
    String obstacle(@Nullable String host, String serverId) {
        Line line = lines.get(host);
        return line == null ? "" : line.unmet.getOrDefault(serverId, line.problem);
    }

    /** What has passed between the market and one host's spy. */
    private final class Line {
        final String host;
        final Instant openedAt;
        final Map<String, Double> inForce = new HashMap<>();
        Map<String, String> unmet = Map.of();
        String problem = "";

        @Nullable
        Map<String, Limit> asked;

        @Nullable
        CompletableFuture<Outcome> answer;

        /** The caps have lapsed if the spy runs, and stand if it was killed. */
        boolean inDoubt;

        String run = "";
        Instant askedAt;
        Instant confirmedAt;

        /** The last time at which a cap may have been ordered. */
        Instant cappedAt;

        Line(String host, Instant now) {
            this.host = host;
            openedAt = now;
            askedAt = now;
            confirmedAt = now;
            cappedAt = now;
        }

        /** @return whether nothing is capped there, nor is to be */
        boolean steer(Map<String, Limit> running, Instant now) {
            var targets = new HashMap<>(running);
            targets.values().removeIf(limit -> !limit.slows());
            if (answer != null && answer.isDone()) {
                hear(answer.join());
            }
            inDoubt = confirmedAt.plus(lapseAfter).isBefore(now);
            if (inDoubt) {
                inForce.keySet().retainAll(running.keySet());
            }
            if (targets.isEmpty() && (isLifted() || (inForce.isEmpty() && hasLapsed(now)))) {
                return true;
            }
            Optional<Report.Beat> beat = spies.heard(host);
            if (beat.isEmpty()) {
                // After a start, no spy has been heard for a moment.
                problem = openedAt.plus(RETRY).isAfter(now) ? "" : "no spy is heard on " + host;
                unmet = Map.of();
            } else if (!targets.equals(asked) || !beat.get().run().equals(run) || isDue(now)) {
                run = beat.get().run();
                ask(targets, now);
            }
            return false;
        }

        private boolean isLifted() {
            return answer == null && Map.of().equals(asked) && !hasTrouble();
        }

        private boolean hasTrouble() {
            return !problem.isEmpty() || !unmet.isEmpty();
        }

        private boolean hasLapsed(Instant now) {
            return cappedAt.plus(lapseAfter).isBefore(now);
        }

        private boolean isDue(Instant now) {
            Duration renewal = lapseAfter.dividedBy(4);
            boolean failed = answer == null && hasTrouble();
            return !askedAt.plus(renewal).isAfter(now)
                    || (failed && !askedAt.plus(RETRY).isAfter(now));
        }

        private void ask(Map<String, Limit> targets, Instant now) {
            var millicores = new HashMap<String, Integer>();
            targets.forEach((serverId, limit) -> millicores.put(serverId, limit.millicores()));
            if (answer != null && targets.equals(asked)) {
                problem = "the spy has not answered";
            }
            asked = targets;
            askedAt = now;
            cappedAt = targets.isEmpty() ? cappedAt : now;
            answer = spies.cap(host, new Order.Cap(millicores, lapseAfter.toMillis()), epoch);
        }

        private void hear(Outcome outcome) {
            answer = null;
            unmet = requireNonNullElse(outcome.unmet(), Map.of());
            if (outcome.result() != Outcome.Result.DONE) {
                problem = outcome.detail().isEmpty() ? "the spy did not carry the order out" : outcome.detail();
                return;
            }
            problem = "";
            confirmedAt = askedAt;
            Map<String, Limit> granted = requireNonNullElse(asked, Map.of());
            // A cap that could not be lifted still stands.
            inForce.keySet().removeIf(id -> granted.containsKey(id) || !unmet.containsKey(id));
            granted.forEach((id, limit) -> {
                if (!unmet.containsKey(id)) {
                    inForce.put(id, limit.percent());
                }
            });
        }
    }
}
