package org.tiercel.app.settings;

import static java.util.Objects.requireNonNullElse;

import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.alerts.Target;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.reconciler.EnsembleSecurity;
import org.tiercel.rules.Learning;
import org.tiercel.spot.SpotOptions;
import org.tiercel.web.Access;

/**
 * Everything in {@code tiercel.yaml}, checked, with the defaults filled in. docs/settings.md describes each.
 *
 * @param cloud a name in clouds.yaml; null leaves the choice to the {@code OS_*} variables
 * @param kafka bootstrap servers; null embeds a broker
 * @param zookeeper a connect string; null embeds a server
 */
public record Settings(
        @Nullable String cloud,
        Bus bus,
        Api api,
        Path dataDir,
        InetSocketAddress listen,
        Access access,
        @Nullable String kafka,
        @Nullable String zookeeper,
        External external,
        Detection detection,
        Audit audit,
        Repairs repairs,
        List<Webhook> webhooks,
        Stacks stacks,
        Spot spot) {

    public record Spot(SpotOptions options, List<OwnerWebhook> webhooks) {}

    /** @param projects none for all */
    public record OwnerWebhook(Webhook webhook, Set<String> projects) {}

    /**
     * The rest of {@code kafka} and {@code zookeeper}.
     *
     * @param replicas null goes by the number of brokers
     * @param spies null where Tiercel logs in to Kafka, and spies have no login
     */
    public record External(
            @Nullable Integer replicas,
            KafkaSecurity kafka,
            @Nullable Spies spies,
            EnsembleSecurity zookeeper) {
        public Kafka kafka(String servers, String prefix) {
            return new Kafka(servers, prefix, kafka, replicas);
        }

        /** @param servers Tiercel's own */
        public Optional<Kafka> kafkaForSpies(String servers, String prefix) {
            return Optional.ofNullable(spies)
                    .map(way -> new Kafka(requireNonNullElse(way.servers(), servers), prefix, way.security(), null));
        }
    }

    /** @param servers null for Tiercel's own */
    public record Spies(@Nullable String servers, KafkaSecurity security) {}

    /**
     * @param cloud the login in whose project stacks are made; null for Tiercel's own
     * @param listen the guests' gateway; null for none
     * @param url the gateway, as guests reach it
     */
    public record Stacks(
            @Nullable String cloud,
            @Nullable InetSocketAddress listen,
            @Nullable URI url,
            Access.@Nullable Tls tls) {}

    /**
     * @param urls oslo transport URLs, which hold passwords
     * @param sharedTopic whether something else drains the topic's queues, so that Tiercel may only copy
     */
    public record Bus(
            List<String> urls,
            String topic,
            boolean sharedTopic,
            String exchange,
            String cinderExchange,
            boolean quorumQueues,
            @Nullable Path caFile,
            boolean listenOnly,
            Duration pingEvery,
            int pingsPerSecond) {
        @Override
        public String toString() {
            return ("Bus[%s, topic=%s, sharedTopic=%s, exchange=%s, quorumQueues=%s, caFile=%s, listenOnly=%s,"
                            + " pingEvery=%s, pingsPerSecond=%d]")
                    .formatted(
                            Words.count(urls.size(), "URL"),
                            topic,
                            sharedTopic,
                            exchange,
                            quorumQueues,
                            caFile,
                            listenOnly,
                            pingEvery,
                            pingsPerSecond);
        }
    }

    public record Api(int callsPerSecond, Duration timeout, Duration listEvery) {}

    /** @param every null for no surveys */
    public record Audit(@Nullable Duration every) {}

    /** @param slowAfter has every operation */
    public record Detection(
            Map<Operation, Duration> slowAfter,
            int buildSlots,
            int massRequests,
            int massServices,
            Learning learning) {}

    /** @param modes has every kind */
    public record Repairs(Map<RepairKind, RepairMode> modes, int perMinute, Duration maxIntentAge, Recovery recovery) {}

    /** @param secret {@code whsec_…}; null signs with the secret in the data folder */
    public record Webhook(
            URI url,
            @Nullable String secret,
            Target.Format format,
            Target.Route route,
            @Nullable String authorization,
            @Nullable Path caFile) {
        /** Leaves out the path too, where many receivers keep a token. */
        @Override
        public String toString() {
            return "Webhook[" + url.getHost() + "]";
        }
    }
}
