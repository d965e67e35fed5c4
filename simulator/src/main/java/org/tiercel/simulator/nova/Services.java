package org.tiercel.simulator.nova;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table behind {@code os-services}. A service is up while its last report is recent. */
public final class Services {
    public record Row(String id, String binary, String host, Instant reportedAt) {}

    private final Duration downTime;
    private final Map<String, Row> rows = new LinkedHashMap<>();

    private final Map<String, String> disabled = new HashMap<>();

    Services(Duration downTime) {
        this.downTime = downTime;
    }

    public List<Row> all() {
        return List.copyOf(rows.values());
    }

    public boolean isUp(Row service) {
        return service.reportedAt().plus(downTime).isAfter(Instant.now());
    }

    public boolean isComputeUp(String host) {
        Row row = rows.get(key(Compute.BINARY, host));
        return row != null && isUp(row);
    }

    /** Empty for a compute that is enabled. */
    public Optional<String> disabledReason(String host) {
        return Optional.ofNullable(disabled.get(host));
    }

    /** @param reason null enables it */
    public void disable(String host, @Nullable String reason) {
        disabled.compute(host, (key, old) -> reason);
    }

    public List<String> computeHosts() {
        return rows.values().stream()
                .filter(row -> row.binary().equals(Compute.BINARY))
                .map(Row::host)
                .toList();
    }

    void report(String id, String binary, String host) {
        rows.put(key(binary, host), new Row(id, binary, host, Instant.now()));
    }

    private static String key(String binary, String host) {
        return binary + " " + host;
    }
}
