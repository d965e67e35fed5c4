package org.tiercel.alerts;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;

/** One chat message for all that happened at once, by cause. A cloud's words go only where Slack reads no markup. */
record SlackWording(Sender sender) implements Wording {
    private static final int MOST_GROUPS = 8;
    private static final int MOST_LINES = 6;

    /** So that a group stays within the 3,000 characters of a block. */
    private static final int LONGEST_LINE = 400;

    @Override
    public int batch() {
        return 1000;
    }

    @Override
    public Duration linger() {
        return Duration.ofSeconds(2);
    }

    @Override
    public Optional<Post> tell(List<Message> messages) {
        var news = messages.stream()
                .filter(message -> message.type() != Message.Type.FINDING_UPDATED || message.isWorse())
                .toList();
        return news.isEmpty() ? Optional.empty() : Optional.of(Wording.of(news, () -> body(news)));
    }

    @Override
    public Post test() {
        return new Post(
                Ids.of("msg", UUID.randomUUID()),
                "a test",
                () -> Map.of("text", escaped("A test from Tiercel, which watches " + sender.cloud())));
    }

    private Object body(List<Message> messages) {
        var groups = messages.stream()
                .sorted(Comparator.comparing(SlackWording::urgency))
                .collect(Collectors.groupingBy(Message::group, LinkedHashMap::new, Collectors.toList()));
        var blocks = new ArrayList<Object>();
        groups.values().stream().limit(MOST_GROUPS).forEach(group -> {
            blocks.add(Map.of(
                    "type", "section", "text", Map.of("type", "plain_text", "emoji", false, "text", lines(group))));
            blocks.add(footer(links(group)));
        });
        if (groups.size() > MOST_GROUPS) {
            blocks.add(footer("<%s/|%d more in the console>".formatted(sender.console(), groups.size() - MOST_GROUPS)));
        }
        String preview = line(groups.values().iterator().next().get(0));
        return Map.of(
                "text", escaped(preview), "mrkdwn", false, "parse", "none", "unfurl_links", false, "blocks", blocks);
    }

    /** What needs a person comes first, and a cause before its effects. */
    private static int urgency(Message message) {
        return switch (message.type()) {
            case FINDING_OPENED, FINDING_UPDATED ->
                message.cause() != null
                        ? 4
                        : requireNonNull(message.finding()).severity() == Finding.Severity.CRITICAL ? 0 : 1;
            case REPAIR_FAILED -> 2;
            case REPAIR_PROPOSED -> 3;
            case REPAIR_VERIFIED -> 5;
            case FINDING_RESOLVED -> 6;
        };
    }

    private static String lines(List<Message> group) {
        var lines = new ArrayList<String>();
        Finding cause = group.get(0).cause();
        if (cause != null
                && group.stream()
                        .noneMatch(message ->
                                message.repair() == null && message.findingId().equals(cause.id()))) {
            lines.add(tidy("Part of: " + cause.summary()));
        }
        group.stream().limit(MOST_LINES).map(SlackWording::line).forEach(lines::add);
        if (group.size() > MOST_LINES) {
            lines.add("… and " + (group.size() - MOST_LINES) + " more");
        }
        return String.join("\n", lines);
    }

    private static String line(Message message) {
        var repair = message.repair();
        if (repair != null) {
            String name = repair.subject().name();
            return tidy(
                    switch (repair.state()) {
                        case PROPOSED -> "✋ Proposed for %s: %s (%s)".formatted(name, repair.summary(), repair.note());
                        case FAILED -> "❌ The repair of %s failed: %s".formatted(name, repair.note());
                        default -> "🔧 Repaired %s: %s".formatted(name, repair.note());
                    });
        }
        Finding finding = requireNonNull(message.finding());
        if (!finding.isOpen()) {
            return tidy("✅ Resolved: %s: %s".formatted(finding.summary(), finding.resolution()));
        }
        if (message.cause() != null) {
            return tidy("↳ " + finding.summary());
        }
        return tidy((finding.severity() == Finding.Severity.CRITICAL ? "🔴 Critical: " : "🟠 Warning: ")
                + finding.summary() + ": " + finding.cause());
    }

    private String links(List<Message> group) {
        var links = new ArrayList<>(List.of(
                escaped(sender.cloud()),
                "<%s/#/findings/%s|Open in Tiercel>"
                        .formatted(sender.console(), group.get(0).group())));
        group.stream()
                .flatMap(message -> Stream.ofNullable(message.repair()))
                .filter(RepairRecord::awaitsApproval)
                .limit(3)
                .forEach(repair -> links.add("<%s|Review %s>".formatted(sender.linkTo(repair), repair.id())));
        return String.join(" · ", links);
    }

    private static Object footer(String markup) {
        return Map.of(
                "type", "context", "elements", List.of(Map.of("type", "mrkdwn", "verbatim", true, "text", markup)));
    }

    private static String tidy(String line) {
        return Words.shorten(Words.printable(line), LONGEST_LINE);
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
