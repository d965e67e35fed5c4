package org.tiercel.rules.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Mending;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.repair.RepairKind;

/** A flaw, as a rule puts it together. */
final class Draft {
    private final Facts facts;
    private final Finding.Reason reason;
    private final String summary;
    private final String cause;
    private final List<String> commands = new ArrayList<>();
    private final List<Evidence> evidence = new ArrayList<>();
    private final Map<String, String> details = new HashMap<>();
    private final List<Fix> fixes = new ArrayList<>();
    private final List<String> doubts = new ArrayList<>();
    private @Nullable String projectId;
    private @Nullable RepairKind kind;
    private String repair = "";

    Draft(Facts facts, Finding.Reason reason, String summary, String cause) {
        this.facts = facts;
        this.reason = reason;
        this.summary = summary;
        this.cause = cause;
    }

    Draft about(Server server) {
        return project(server.projectId())
                .detail("server_id", server.id())
                .read("Nova shows %s as %s, %s"
                        .formatted(
                                Subjects.of(server).name(),
                                server.describe(),
                                server.host() == null ? "with no host" : "on " + server.host()));
    }

    Draft aboutGone(String serverId) {
        detail("server_id", serverId).read("Nova answers 404 for server " + serverId);
        facts.dossier().history().stream()
                .findFirst()
                .ifPresent(last -> saw(
                        last.startedAt(),
                        Evidence.Source.API,
                        "The last thing asked of it was %s (%s)".formatted(last.name(), last.requestId())));
        return this;
    }

    Draft project(@Nullable String id) {
        projectId = id == null || id.isEmpty() ? null : id;
        return this;
    }

    Draft detail(String key, String value) {
        details.put(key, value);
        return this;
    }

    Draft read(String text) {
        return saw(facts.dossier().at(), Evidence.Source.API, text);
    }

    Draft spied(String text) {
        return saw(facts.dossier().at(), Evidence.Source.SPY, text);
    }

    Draft saw(Instant at, Evidence.Source source, String text) {
        evidence.add(new Evidence(at, source, text));
        return this;
    }

    /** Each {@code {}} stands for one of the words, which is quoted for a shell. */
    Draft command(String pattern, String... words) {
        String[] parts = pattern.split("\\{}", -1);
        var line = new StringBuilder(parts[0]);
        for (int i = 1; i < parts.length; i++) {
            line.append(Words.quoted(words[i - 1])).append(parts[i]);
        }
        commands.add(line.toString());
        return this;
    }

    Draft mend(RepairKind repairKind, String what, Fix fix) {
        kind = repairKind;
        repair = what;
        fixes.add(fix);
        return this;
    }

    Draft doubt(String why) {
        return doubtIf(true, why);
    }

    Draft doubtIf(boolean condition, String why) {
        if (condition) {
            doubts.add(why);
        }
        return this;
    }

    Optional<Flaw> advise(String advice) {
        Mending mending = kind == null ? null : new Mending(kind, repair, List.copyOf(fixes), List.copyOf(doubts));
        return Optional.of(new Flaw(
                reason,
                facts.dossier().subject(),
                summary,
                cause,
                advice,
                doubts.isEmpty()
                        ? List.copyOf(commands)
                        : Warnings.added(commands, "beware: " + String.join(". ", doubts)),
                List.copyOf(evidence),
                projectId,
                Map.copyOf(details),
                mending));
    }
}
