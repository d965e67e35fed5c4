package org.tiercel.web;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;

/** What the query parameters {@code subject} and {@code host} select. An absent one selects everything. */
final class Filters {
    private Filters() {}

    static boolean names(Optional<String> text, Subject subject) {
        return text.isEmpty()
                || text.get().equalsIgnoreCase(subject.id())
                || text.get().equals(subject.name());
    }

    static boolean isOn(Optional<String> host, Finding finding) {
        Subject subject = finding.subject();
        return host.isEmpty()
                || switch (subject.type()) {
                    case HOST, SPY, SERVICE -> subject.id().equals(host.get()) || runsOn(subject.id(), host.get());
                    default -> runsOn(finding.owner(), host.get());
                };
    }

    static boolean isOn(Optional<String> host, RequestTrace trace) {
        return host.isEmpty()
                || runsOn(trace.owner(), host.get())
                || trace.spans().stream().anyMatch(span -> runsOn(span.service(), host.get()));
    }

    private static boolean runsOn(@Nullable String service, String host) {
        return service != null
                && service.contains(":")
                && ServiceId.parse(service).host().equals(host);
    }
}
