package org.tiercel.bus;

import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.jspecify.annotations.Nullable;

/** How a client and a Kafka cluster know each other. */
public record KafkaSecurity(@Nullable Tls tls, @Nullable Sasl sasl) {
    public static final KafkaSecurity NONE = new KafkaSecurity(null, null);

    /** @param authorities PEM text; null trusts Java's own */
    public record Tls(
            @Nullable String authorities, @Nullable Identity identity) {}

    /** A client's certificate with its chain, and its key, as PEM text. */
    public record Identity(String chain, String key) {
        @Override
        public String toString() {
            return "Identity";
        }
    }

    public enum Mechanism {
        PLAIN,
        SCRAM_SHA_256,
        SCRAM_SHA_512;

        public String saslName() {
            return name().replace('_', '-');
        }
    }

    public record Sasl(Mechanism mechanism, String username, String password) {
        private Password jaas() {
            var module = mechanism == Mechanism.PLAIN ? PlainLoginModule.class : ScramLoginModule.class;
            return new Password("%s required username=%s password=%s;"
                    .formatted(module.getName(), quoted(username), quoted(password)));
        }

        private static String quoted(String text) {
            return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }

        @Override
        public String toString() {
            return mechanism.saslName() + " as " + username;
        }
    }

    public @Nullable Identity identity() {
        return tls == null ? null : tls.identity();
    }

    /** Whether it holds a secret by which the cluster knows the client. */
    public boolean logsIn() {
        return sasl != null || identity() != null;
    }

    public void addTo(Map<String, Object> config) {
        if (tls != null) {
            config.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "SSL");
            if (tls.authorities() != null) {
                config.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
                config.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, tls.authorities());
            }
        }
        Identity identity = identity();
        if (identity != null) {
            config.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            config.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, identity.chain());
            config.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, new Password(identity.key()));
        }
        if (sasl != null) {
            config.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, tls == null ? "SASL_PLAINTEXT" : "SASL_SSL");
            config.put(SaslConfigs.SASL_MECHANISM, sasl.mechanism().saslName());
            config.put(SaslConfigs.SASL_JAAS_CONFIG, sasl.jaas());
        }
    }

    @Override
    public String toString() {
        return (tls == null ? "no TLS" : identity() == null ? "TLS" : "TLS with a client certificate")
                + (sasl == null ? "" : ", " + sasl);
    }
}
