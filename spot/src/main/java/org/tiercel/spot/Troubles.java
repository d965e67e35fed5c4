package org.tiercel.spot;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Stop;
import org.tiercel.core.spot.Tariff;

/** The findings that the market should have open. They have no ids yet. */
final class Troubles {
    /** Longer than a spy takes to restart, or a guest to be noticed. */
    static final Duration OFF_TARGET = Duration.ofSeconds(30);

    private static final int MOST_NAMED = 20;

    private final Book book;
    private final Caps caps;
    private final Map<String, Instant> offTargetSince = new HashMap<>();

    /** @param open those of the last leader, which need not wait again */
    Troubles(Book book, Caps caps, List<Finding> open) {
        this.book = book;
        this.caps = caps;
        open.stream()
                .filter(finding -> finding.reason() == Reason.CAP_UNAPPLIED)
                .forEach(finding -> offTargetSince.put(finding.subject().id(), Instant.MIN));
    }

    List<Finding> of(List<Sighting> sightings, Optional<String> priceProblem, Instant now) {
        var findings = new ArrayList<Finding>();
        priceProblem.ifPresent(problem -> findings.add(finding(
                Reason.PRICE_UNKNOWN,
                new Subject(Subject.Type.CLOUD, "spot-prices", "the spot prices"),
                "The spot prices cannot be had",
                List.of(problem),
                "Mend their source. The last prices stand for five minutes and then the lowest, and no server is stopped.",
                null,
                now)));
        var offTarget = new ArrayList<SpotServer>();
        for (Sighting seen : sightings) {
            book.get(seen.server().id()).ifPresent(server -> {
                findings.addAll(ofServer(seen, server.stop(), now));
                // What a task or a dead host does to a guest is found elsewhere.
                if (!caps.has(server.host(), server.id(), server.targetCap())
                        && !server.note().isEmpty()
                        && seen.server().task() == null
                        && !seen.hostLost()) {
                    offTarget.add(server);
                }
            });
        }
        var byHost = offTarget.stream()
                .sorted(Comparator.comparing(SpotServer::id))
                .collect(Collectors.groupingBy(server -> String.valueOf(server.host())));
        offTargetSince.keySet().retainAll(byHost.keySet());
        byHost.forEach((host, servers) -> {
            if (offTargetSince.computeIfAbsent(host, name -> now).isBefore(now.minus(OFF_TARGET))) {
                findings.add(ofHost(host, servers, now));
            }
        });
        return findings;
    }

    private static List<Finding> ofServer(Sighting seen, @Nullable Stop stop, Instant now) {
        Listed server = seen.server();
        var subject = new Subject(Subject.Type.SERVER, server.id(), server.name());
        var findings = new ArrayList<Finding>();
        if (!seen.bid().flaw().isEmpty()) {
            boolean whole = seen.bid().amount() == null;
            findings.add(finding(
                    Reason.BID_MALFORMED,
                    subject,
                    "The %s of %s cannot be used".formatted(whole ? "bid" : "stop price", server.name()),
                    List.of(seen.bid().flaw()),
                    "Ask its owner to correct its metadata. Until then it is "
                            + (whole ? "neither capped nor metered." : "capped and metered, and never stopped."),
                    server.projectId(),
                    now));
        }
        if (stop != null && stop.stage() == Stop.Stage.FAILED) {
            findings.add(finding(
                    Reason.STOP_FAILED,
                    subject,
                    server.name() + " was not stopped at its stop price",
                    List.of(stop.note()),
                    "Tell its owner. Tiercel tries again only after the price has been lower, or the stop price has changed.",
                    server.projectId(),
                    now));
        }
        return findings;
    }

    private static Finding ofHost(String host, List<SpotServer> servers, Instant now) {
        var lines = new ArrayList<>(List.of(servers.get(0).note()));
        servers.stream()
                .limit(MOST_NAMED)
                .map(server -> "%s (%s) was last at %s%%, and should be at %s%%"
                        .formatted(
                                server.name(),
                                server.id(),
                                Tariff.percent(server.cap()),
                                Tariff.percent(server.targetCap())))
                .forEach(lines::add);
        if (servers.size() > MOST_NAMED) {
            lines.add("and " + Words.count(servers.size() - MOST_NAMED, "other server"));
        }
        return finding(
                Reason.CAP_UNAPPLIED,
                new Subject(Subject.Type.HOST, host, host),
                "Caps cannot be applied on " + host,
                lines,
                "Run a spy there, as root, with cap-guests in its settings. 'tiercel spot show' lists the servers.",
                null,
                now);
    }

    /** @param lines the first is the cause */
    private static Finding finding(
            Reason reason,
            Subject subject,
            String summary,
            List<String> lines,
            String advice,
            @Nullable String projectId,
            Instant now) {
        return Finding.unnumbered(
                reason,
                Finding.Severity.WARNING,
                subject,
                summary,
                lines.get(0),
                advice,
                Map.of(),
                lines,
                projectId,
                now);
    }
}
