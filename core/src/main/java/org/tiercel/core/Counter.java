package org.tiercel.core;

import java.util.List;
import java.util.Locale;

/** Everything that Tiercel counts. A label's values come from a small fixed set, never from the cloud. */
public enum Counter {
    MESSAGES("Messages taken from the bus: used, ignored, malformed or oversized.", "outcome"),
    EVENTS("Events that Kafka has acknowledged."),
    BUS_CONNECTIONS("Attempts to connect to a broker: ok or failed.", "outcome"),
    PROBES("Probes of services, by outcome.", "outcome"),
    SPY_REPORTS("Reports of spies: live, late or forged.", "outcome"),
    SPY_ORDERS("Orders to spies that have ended, by result.", "result"),
    API_CALLS("Calls to OpenStack's APIs: ok or failed.", "service", "outcome"),
    REQUESTS_ENDED("Requests that were followed to their end.", "operation"),
    FINDINGS_OPENED("Findings opened.", "kind"),
    REPAIRS_ENDED("Repairs that reached an end.", "kind", "state"),
    WEBHOOK_ATTEMPTS("Attempts to deliver a webhook: delivered, retried or dropped.", "outcome");

    private final String help;
    private final String labels;

    Counter(String help, String... labels) {
        this.help = help;
        this.labels = String.join(" ", labels);
    }

    public String metricName() {
        return "tiercel_" + name().toLowerCase(Locale.ROOT) + "_total";
    }

    public String help() {
        return help;
    }

    public List<String> labels() {
        return labels.isEmpty() ? List.of() : List.of(labels.split(" "));
    }
}
