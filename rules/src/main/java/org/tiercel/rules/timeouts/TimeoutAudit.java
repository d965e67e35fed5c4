package org.tiercel.rules.timeouts;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Subject;

/**
 * What is wrong with a cloud's timeouts, and values with which nothing is.
 *
 * @param changes by file, and within a file by section
 */
public record TimeoutAudit(List<Finding> findings, List<Change> changes) {

    /** Each round settles one more level of the chain, which has fewer than this. */
    private static final int MOST_ROUNDS = 20;

    public static TimeoutAudit of(Deployment deployment, Instant now) {
        Map<String, Change> changes = settle(deployment);
        var distinct = new LinkedHashMap<String, Risk>();
        risks(deployment).stream()
                .sorted(Comparator.comparing(Risk::severity).reversed())
                .forEach(risk -> distinct.putIfAbsent(risk.id(), risk));
        return new TimeoutAudit(
                distinct.values().stream()
                        .map(risk -> finding(risk, changes, now))
                        .toList(),
                changes.values().stream()
                        .sorted(Comparator.comparing(Change::file).thenComparing(Change::setting))
                        .toList());
    }

    private static List<Risk> risks(Deployment deployment) {
        return Stream.of(Heartbeats.in(deployment), NestedTimeouts.in(deployment), MissingTimeouts.in(deployment))
                .flatMap(List::stream)
                .toList();
    }

    /** A new inner timeout can outlast the one around it, so the changes are audited in their turn. */
    private static Map<String, Change> settle(Deployment original) {
        var changes = new LinkedHashMap<String, Change>();
        Deployment current = original;
        for (int round = 0; round < MOST_ROUNDS; round++) {
            var wanted = new LinkedHashMap<String, Change>();
            risks(current).stream()
                    .flatMap(risk -> risk.changes().stream())
                    .forEach(change -> wanted.merge(change.id(), change, (a, b) -> a.value() >= b.value() ? a : b));
            if (wanted.isEmpty()) {
                break;
            }
            pinDerived(current, wanted);
            wanted.forEach((id, change) ->
                    changes.merge(id, change, (first, last) -> new Change(first.file(), first.was(), last.value())));
            Map<String, List<Change>> byFile = wanted.values().stream().collect(Collectors.groupingBy(Change::file));
            current = new Deployment(current.configs().stream()
                    .map(config -> config.with(config.files().stream()
                            .flatMap(file -> byFile.getOrDefault(file, List.of()).stream())
                            .toList()))
                    .toList());
        }
        return changes;
    }

    /** A value such as {@code $rpc_response_timeout} would move with a change, so it is written out. */
    private static void pinDerived(Deployment deployment, Map<String, Change> wanted) {
        Set<String> files = wanted.values().stream().map(Change::file).collect(Collectors.toSet());
        for (Config config : deployment.configs()) {
            for (Reading reading : config.readings().values()) {
                if (reading.derived() && reading.value() != null && !Collections.disjoint(files, config.files())) {
                    Change pin = config.change(reading.setting(), reading.number());
                    wanted.putIfAbsent(pin.id(), pin);
                }
            }
        }
    }

    private static Finding finding(Risk risk, Map<String, Change> settled, Instant now) {
        List<Change> changes = risk.changes().stream()
                .map(change -> settled.getOrDefault(change.id(), change))
                .toList();
        Change first = changes.get(0);
        var details = new TreeMap<String, String>();
        details.put("rule", risk.rule());
        details.put("file", first.file());
        details.put("section", first.setting().section());
        details.put("option", first.setting().key());
        details.put("value", first.was().spelt());
        details.put("origin", first.was().origin());
        details.put("suggested", first.setting().spell(first.value()));
        details.put("cost", risk.cost());
        String advice = changes.stream()
                .map(change -> "In %s, under [%s]: %s"
                        .formatted(change.file(), change.setting().section(), change.line()))
                .collect(Collectors.joining("; "));
        return Finding.unnumbered(
                        risk.reason(),
                        risk.severity(),
                        new Subject(
                                Subject.Type.SETTING,
                                first.id(),
                                first.setting().label()),
                        risk.summary(),
                        risk.harm(),
                        advice,
                        details,
                        risk.readings().stream().map(Reading::described).toList(),
                        null,
                        now)
                .as(Ids.of("f", risk.id()), now);
    }
}
