package org.tiercel.app.embedded;

import java.util.Map;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.server.quota.ClientQuotaCallback;
import org.apache.kafka.server.quota.ClientQuotaEntity;
import org.apache.kafka.server.quota.ClientQuotaType;
import org.jspecify.annotations.Nullable;

/** What one host may cost the broker, whatever its number of connections and client ids. Tiercel has no quota. */
public final class SpyQuotas implements ClientQuotaCallback {
    private static final String HOST = "spy";

    @Override
    public Map<String, String> quotaMetricTags(ClientQuotaType type, KafkaPrincipal principal, String clientId) {
        return Map.of(HOST, SpyPrincipals.isSpy(principal) ? principal.getName() : "");
    }

    @Override
    public @Nullable Double quotaLimit(ClientQuotaType type, Map<String, String> tags) {
        if (tags.getOrDefault(HOST, "").isEmpty()) {
            return null;
        }
        return switch (type) {
            case PRODUCE -> 256.0 * 1024; // Bytes a second.
            case FETCH -> 1024.0 * 1024;
            case REQUEST -> 25.0; // Per cent of one thread.
            case CONTROLLER_MUTATION -> null;
        };
    }

    @Override
    public void configure(Map<String, ?> config) {}

    @Override
    public void updateQuota(ClientQuotaType type, ClientQuotaEntity entity, double value) {}

    @Override
    public void removeQuota(ClientQuotaType type, ClientQuotaEntity entity) {}

    @Override
    public boolean quotaResetRequired(ClientQuotaType type) {
        return false;
    }

    @Override
    public void close() {}
}
