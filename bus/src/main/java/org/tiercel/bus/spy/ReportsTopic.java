package org.tiercel.bus.spy;

import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Words;

/** What the one topic needs that other machines write. */
public final class ReportsTopic {
    private static final Logger LOG = LoggerFactory.getLogger(ReportsTopic.class);

    private ReportsTopic() {}

    /** A cluster that refuses is only warned of: spies work without these settings. */
    public static void harden(Kafka kafka) throws InterruptedException {
        var config = kafka.clientConfig();
        config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000);
        String topic = kafka.name(Topic.REPORTS);
        try (var admin = Admin.create(config)) {
            // By the sender's time, Kafka would refuse a host whose clock is ahead, and forget one whose clock is
            // behind.
            set(admin, topic, Map.of(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
            // Apart, because an older broker does not know it.
            set(admin, topic, Map.of(TopicConfig.MAX_DECOMPRESSED_MESSAGE_BYTES_CONFIG, String.valueOf(512 << 10)));
        } catch (ExecutionException | KafkaException e) {
            LOG.warn("Kafka did not take a limit for the topic {}: {}", topic, Words.cause(e));
        }
    }

    private static void set(Admin admin, String topic, Map<String, String> values)
            throws ExecutionException, InterruptedException {
        var changes = values.entrySet().stream()
                .map(value ->
                        new AlterConfigOp(new ConfigEntry(value.getKey(), value.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), changes))
                .all()
                .get();
    }
}
