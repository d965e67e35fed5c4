package org.tiercel.app.client;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.tiercel.app.Exit;
import org.tiercel.core.Layer;
import org.tiercel.core.Member;
import org.tiercel.core.Silence;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.web.StatusReport;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        mixinStandardHelpOptions = true,
        description = "Say whether Tiercel is watching, and whether anything is wrong.",
        footer = "%nExits with 1 if it is not ready, or a finding is open.")
public final class StatusCommand extends ClientCommand {
    private static final int MOST_SHOWN = 5;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        StatusReport status = api.status();
        int open = status.openFindings().values().stream()
                .mapToInt(Integer::intValue)
                .sum();
        if (json) {
            printJson(status);
        } else {
            List<Layer> troubled = troubled(api, status);
            print(status, open, troubled, requireNonNullElse(status.silences(), 0) > 0 ? api.silences() : List.of());
            if (!troubled.isEmpty()) {
                suggest("layers", "see each host's layers");
            }
            suggestNext(status, open);
        }
        return status.ready() && open == 0 ? Exit.SUCCESS : Exit.PROBLEMS;
    }

    private static List<Layer> troubled(ApiClient api, StatusReport status) throws ClientError, InterruptedException {
        var troubled = new ArrayList<Layer>();
        for (Layer.State state : List.of(Layer.State.DOWN, Layer.State.SUSPECT)) {
            if (status.layers().getOrDefault(state, 0) > 0) {
                troubled.addAll(api.layers(Map.of("state", Words.of(state))));
            }
        }
        return troubled;
    }

    private void print(StatusReport status, int open, List<Layer> troubled, List<Silence> silences) {
        Instant now = Instant.now();
        say(
                status.ready()
                        ? "Tiercel is watching " + status.cloud() + "."
                        : "Tiercel is NOT READY: a fault in " + status.cloud() + " could go unseen.");
        var table = Table.indented();
        status.waitingFor().forEach(cause -> table.field("Waiting", cause));
        table.field("Findings", open == 0 ? "none open" : open + " open: " + counts(status.openFindings(), ""));
        table.field("Layers", counts(status.layers(), "none seen yet"));
        table.field("Hosts", counts(status.hosts(), ""));
        table.field("Spies", counts(status.spies(), ""));
        troubled.stream()
                .limit(MOST_SHOWN)
                .forEach(layer -> table.field(
                        Phrases.label(layer.state()),
                        "%s, for %s: %s"
                                .formatted(Phrases.named(layer), Phrases.age(layer.since(), now), layer.detail())));
        silences.stream()
                .limit(MOST_SHOWN)
                .forEach(silence -> table.field(
                        "Silenced",
                        "%s, for another %s%s"
                                .formatted(
                                        Phrases.named(silence),
                                        Phrases.age(now, silence.endsAt()),
                                        silence.reason().isEmpty() ? "" : ": " + silence.reason())));
        if (silences.size() > MOST_SHOWN) {
            table.field(
                    "Silenced", "and " + (silences.size() - MOST_SHOWN) + " more; 'tiercel silence' lists them all");
        }
        var repairs = status.repairs();
        table.field("Repairs", repairs == null ? "unknown: " + status.steeringProblem() : counts(repairs, "none"));
        if (isPaused(status)) {
            table.field("Paused", "no repair will start, not even an approved one");
        }
        if (status.brakedBy() != null) {
            table.field("Braked", "automatic repairs were stopped by the mass failure " + status.brakedBy());
        }
        table.field("Mode", modes(status.modes()));
        table.field(
                "Service",
                "%s, up for %s, %s the repair lease"
                        .formatted(
                                status.version(),
                                Phrases.age(status.startedAt(), now),
                                status.leader() ? "holds" : "does not hold"));
        var members = requireNonNullElse(status.members(), List.<Member>of());
        if (members.size() > 1) {
            members.forEach(member -> table.field("Member", describe(member, status.node())));
        }
        table.print(out());
    }

    private static String describe(Member member, String asked) {
        var does = new ArrayList<String>();
        if (member.roles().contains(Member.Role.LEAD)) {
            does.add(member.epoch() > 0 ? "leads, with the epoch " + member.epoch() : "could lead");
        }
        if (member.roles().contains(Member.Role.DETECT)) {
            does.add(member.detecting() ? "detects" : "could detect");
        }
        if (does.isEmpty()) {
            does.add("answers the API");
        }
        if (!member.waitingFor().isEmpty()) {
            does.add("waits for " + member.waitingFor().get(0));
        }
        return "%s (%s%s): %s"
                .formatted(
                        member.host(),
                        member.node(),
                        member.node().equals(asked) ? ", this one" : "",
                        String.join("; ", does));
    }

    private void suggestNext(StatusReport status, int open) {
        if (open > 0) {
            suggest("findings", "see what is wrong");
        }
        var repairs = status.repairs();
        if (repairs != null && repairs.getOrDefault(RepairRecord.State.PROPOSED, 0) > 0) {
            suggest("repairs", "see what is proposed");
        } else if (repairs != null && open > 0 && repairs.getOrDefault(RepairRecord.State.FAILED, 0) > 0) {
            suggest("repairs", "see what has failed");
        }
        if (isPaused(status) || status.brakedBy() != null) {
            suggest("resume", "let repairs run again");
        }
    }

    static boolean isPaused(StatusReport status) {
        return Objects.equals(status.paused(), true);
    }

    private static String counts(Map<? extends Enum<?>, Integer> counts, String whenNone) {
        String text = counts.entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .map(entry -> entry.getValue() + " " + Words.of(entry.getKey()))
                .collect(Collectors.joining(", "));
        return text.isEmpty() ? whenNone : text;
    }

    /** The commonest mode, then the exceptions to it. */
    private static String modes(Map<RepairKind, RepairMode> modes) {
        var kinds = new EnumMap<RepairMode, List<String>>(RepairMode.class);
        modes.forEach((kind, mode) ->
                kinds.computeIfAbsent(mode, unused -> new ArrayList<>()).add(Words.of(kind)));
        var parts = new ArrayList<String>();
        kinds.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
                .forEachOrdered(entry -> parts.add(Words.of(entry.getKey())
                        + (parts.isEmpty() ? "" : " for " + String.join(", ", entry.getValue()))));
        return String.join("; ", parts);
    }
}
