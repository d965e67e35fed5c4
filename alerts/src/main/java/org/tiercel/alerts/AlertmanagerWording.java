package org.tiercel.alerts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;

/** An alert for each finding, in Alertmanager's v2 API. */
record AlertmanagerWording(Sender sender) implements Wording {
    /** Long, because an alert that lapses while Tiercel is down would be announced as resolved. */
    static final Duration FIRES_FOR = Duration.ofDays(1);

    private static final String PATH = "/api/v2/alerts";
    private static final int BATCH = 200;

    @Override
    public int batch() {
        return BATCH;
    }

    @Override
    public URI address(URI configured) {
        String path = configured.getRawPath().replaceFirst("/+$", "");
        return configured.resolve((path.endsWith(PATH) ? path : path + PATH)
                + (configured.getRawQuery() == null ? "" : "?" + configured.getRawQuery()));
    }

    @Override
    public Optional<Post> tell(List<Message> messages) {
        var findings =
                messages.stream().filter(message -> message.repair() == null).toList();
        return findings.isEmpty() ? Optional.empty() : Optional.of(Wording.of(findings, () -> alerts(findings)));
    }

    @Override
    public List<Post> remind(List<Message> open) {
        var posts = new ArrayList<Post>();
        for (int from = 0; from < open.size(); from += BATCH) {
            tell(open.subList(from, Math.min(open.size(), from + BATCH))).ifPresent(posts::add);
        }
        return posts;
    }

    @Override
    public Post test() {
        return new Post(
                Ids.of("msg", UUID.randomUUID()),
                "a test",
                () -> List.of(Map.of(
                        "labels",
                                Map.of(
                                        "alertname",
                                        "TiercelTest",
                                        "severity",
                                        "warning",
                                        "cloud",
                                        sender.cloud(),
                                        "cause",
                                        "test"),
                        "annotations", Map.of("summary", "A test from Tiercel. It resolves by itself in two minutes."),
                        "endsAt", Instant.now().plus(Duration.ofMinutes(2)))));
    }

    /** An alert is known by its labels, so where they have changed, the alert with the old ones is ended. */
    private Collection<Map<String, Object>> alerts(List<Message> messages) {
        Instant now = Instant.now();
        var latest = new LinkedHashMap<Map<String, String>, Map<String, Object>>();
        for (Message message : messages) {
            Finding before = message.before();
            Finding finding = requireNonNull(message.finding());
            if (before != null) {
                latest.put(labels(before), alert(before, message.timestamp()));
            }
            latest.put(labels(finding), alert(finding, finding.isOpen() ? now.plus(FIRES_FOR) : message.timestamp()));
        }
        return latest.values();
    }

    private Map<String, String> labels(Finding finding) {
        return Map.of(
                "alertname", "TiercelFinding",
                "cloud", sender.cloud(),
                "severity", Words.of(finding.severity()),
                "kind", Words.of(finding.kind()),
                "finding", finding.id(),
                "cause", requireNonNullElse(finding.causedBy(), finding.id()));
    }

    private Map<String, Object> alert(Finding finding, Instant endsAt) {
        var notes = new TreeMap<String, String>();
        notes.put("summary", finding.summary());
        notes.put("description", finding.cause());
        notes.put("advice", finding.advice());
        notes.put(
                "subject",
                Words.of(finding.subject().type()) + " " + finding.subject().id());
        notes.put("project_id", requireNonNullElse(finding.projectId(), ""));
        notes.put("resolution", requireNonNullElse(finding.resolution(), ""));
        notes.values().removeIf(String::isEmpty);
        notes.replaceAll((name, text) -> inert(text));
        return Map.of(
                "labels", labels(finding),
                "annotations", notes,
                "startsAt", finding.openedAt(),
                "endsAt", Collections.max(List.of(endsAt, finding.openedAt())),
                "generatorURL", sender.linkTo(finding));
    }

    /** Alertmanager's templates hand annotations to chat services unescaped, where angle brackets make links. */
    private static String inert(String text) {
        return Words.printable(text).replace('<', '‹').replace('>', '›');
    }
}
