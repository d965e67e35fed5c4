package org.tiercel.web;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;

/** Finds things by any part of a name or an id: whole matches first, then the newest. */
final class Search {
    private static final int MOST = 50;

    record Hit(String type, String id, String name, String summary, Instant at) {}

    private final String text;
    private final Map<String, Hit> hits = new HashMap<>();

    private Search(String text) {
        this.text = text.strip().toLowerCase(Locale.ROOT);
    }

    static List<Hit> find(String text, Overview overview, List<RepairRecord> repairs) {
        var search = new Search(text);
        overview.layers().forEach(search::look);
        Traces.all(overview).forEach(search::look);
        overview.findings().forEach(search::look);
        repairs.forEach(
                repair -> search.look("repair", repair.id(), repair.subject(), repair.summary(), repair.updatedAt()));
        return search.hits.values().stream()
                .sorted(Comparator.comparing(search::isWhole)
                        .thenComparing(Hit::at)
                        .reversed()
                        .thenComparing(Hit::id))
                .limit(MOST)
                .toList();
    }

    private void look(Layer layer) {
        String host = layer.host();
        if (host != null && matches(host)) {
            add(new Hit("host", host, host, layer.name() + " is " + Words.of(layer.state()), layer.since()));
        }
    }

    private void look(RequestTrace trace) {
        String summary = Words.of(trace.operation()) + ", " + Words.of(trace.state());
        look("request", trace.requestId(), trace.subject(), summary, trace.startedAt());
    }

    private void look(Finding finding) {
        look("finding", finding.id(), finding.subject(), finding.summary(), finding.openedAt());
    }

    private void look(String type, @Nullable String id, Subject subject, String summary, Instant at) {
        boolean named = matches(subject.id()) || matches(subject.name());
        if (named) {
            add(new Hit(Words.of(subject.type()), subject.id(), subject.name(), summary, at));
        }
        if (id != null && (named || matches(id))) {
            add(new Hit(type, id, subject.name(), summary, at));
        }
    }

    private boolean matches(String word) {
        return word.toLowerCase(Locale.ROOT).contains(text);
    }

    private boolean isWhole(Hit hit) {
        return hit.id().equalsIgnoreCase(text) || hit.name().equalsIgnoreCase(text);
    }

    private void add(Hit hit) {
        hits.merge(hit.type() + " " + hit.id(), hit, (old, other) -> other.at().isAfter(old.at()) ? other : old);
    }
}
