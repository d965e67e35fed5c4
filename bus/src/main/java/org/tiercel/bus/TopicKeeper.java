package org.tiercel.bus;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;

/** Makes Tiercel's topics, and looks after those that exist. */
record TopicKeeper(Kafka kafka, Admin admin) {
    private static final Logger LOG = LoggerFactory.getLogger(TopicKeeper.class);
    private static final int USUAL_REPLICAS = 3;
    private static final Duration FOR_LATE_BROKERS = Duration.ofSeconds(20);
    private static final Set<String> KAFKAS_OWN = Set.of("__consumer_offsets", "__transaction_state");

    int replicas() throws ExecutionException, InterruptedException {
        Integer chosen = kafka.chosenReplicas();
        return chosen != null ? chosen : Math.max(1, Math.min(USUAL_REPLICAS, brokers()));
    }

    /** With those that are down, on which Kafka places replicas too. Before 4.0 it does not name them. */
    private int brokers() throws ExecutionException, InterruptedException {
        try {
            return admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                    .nodes()
                    .get()
                    .size();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnsupportedVersionException)) {
                throw e;
            }
            return admin.describeCluster().nodes().get().size();
        }
    }

    void createAll() throws ExecutionException, InterruptedException {
        Set<String> names = admin.listTopics().names().get();
        var missing = Topic.ALL.stream()
                .filter(topic -> !names.contains(kafka.name(topic)))
                .toList();
        if (!missing.isEmpty()) {
            create(missing, replicasOnceBrokersHaveJoined());
        }
        try {
            if (missing.size() < Topic.ALL.size()) {
                fillInSettings();
            }
            shortfall().ifPresent(text -> LOG.warn("{}. Add replicas with kafka-reassign-partitions.sh", text));
        } catch (ExecutionException e) {
            LOG.warn("Kafka does not let the settings of the topics be checked or set: {}", Words.cause(e));
        }
    }

    /** A cluster that starts together with Tiercel knows nothing yet of its slowest broker. */
    private int replicasOnceBrokersHaveJoined() throws ExecutionException, InterruptedException {
        int named = Math.min(USUAL_REPLICAS, kafka.servers().size());
        Instant deadline = Instant.now().plus(FOR_LATE_BROKERS);
        int replicas = replicas();
        while (kafka.chosenReplicas() == null && replicas < named) {
            if (Instant.now().isAfter(deadline)) {
                LOG.warn(
                        "Kafka knows {}, though kafka.bootstrap-servers names more. New topics get only {}",
                        Words.count(replicas, "broker"),
                        Words.count(replicas, "replica"));
                break;
            }
            Thread.sleep(250);
            replicas = replicas();
        }
        return replicas;
    }

    private void create(List<Topic<?>> topics, int replicas) throws ExecutionException, InterruptedException {
        var wanted = topics.stream()
                .map(topic -> new NewTopic(kafka.name(topic), 1, (short) replicas).configs(topic.config(replicas)))
                .toList();
        for (var creation : admin.createTopics(wanted).values().values()) {
            try {
                creation.get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
    }

    /** Only those that a topic does not have yet, so that what an operator has set stays. */
    private void fillInSettings() throws ExecutionException, InterruptedException {
        Map<String, Integer> replicas = replicasByTopic();
        var wanted = new HashMap<ConfigResource, Map<String, String>>();
        replicas.forEach((name, count) -> {
            if (name.endsWith("-changelog")) {
                wanted.put(new ConfigResource(ConfigResource.Type.TOPIC, name), Topic.durability(count));
            }
        });
        for (Topic<?> topic : Topic.ALL) {
            Integer count = replicas.get(kafka.name(topic));
            if (count != null) {
                wanted.put(new ConfigResource(ConfigResource.Type.TOPIC, kafka.name(topic)), topic.config(count));
            }
        }
        for (var found : admin.describeConfigs(wanted.keySet()).all().get().entrySet()) {
            var unset = new HashMap<>(requireNonNull(wanted.get(found.getKey())));
            found.getValue().entries().stream()
                    .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                    .forEach(entry -> unset.remove(entry.name()));
            var changes = unset.entrySet().stream()
                    .map(one ->
                            new AlterConfigOp(new ConfigEntry(one.getKey(), one.getValue()), AlterConfigOp.OpType.SET))
                    .toList();
            if (!changes.isEmpty()) {
                admin.incrementalAlterConfigs(Map.of(found.getKey(), changes))
                        .all()
                        .get();
            }
        }
    }

    Optional<String> shortfall() throws ExecutionException, InterruptedException {
        int wanted = replicas();
        String few = replicasByTopic().entrySet().stream()
                .filter(topic -> topic.getValue() < wanted)
                .map(topic -> topic.getKey() + " (" + topic.getValue() + ")")
                .collect(Collectors.joining(", "));
        return few.isEmpty()
                ? Optional.empty()
                : Optional.of("These topics have fewer than %d replicas, and may be lost or stop with one broker: %s"
                        .formatted(wanted, Words.printable(few)));
    }

    /** Also of the detectors' changelog and of Kafka's own topics, so far as this login may see them. */
    private Map<String, Integer> replicasByTopic() throws ExecutionException, InterruptedException {
        var names = admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get().stream()
                .filter(name -> name.startsWith(kafka.prefix() + ".") || KAFKAS_OWN.contains(name))
                .toList();
        var replicas = new TreeMap<String, Integer>();
        for (var topic : admin.describeTopics(names).topicNameValues().entrySet()) {
            try {
                for (var partition : topic.getValue().get().partitions()) {
                    replicas.merge(topic.getKey(), partition.replicas().size(), Math::min);
                }
            } catch (ExecutionException e) {
                // One broker may know of a new topic before another does.
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        return replicas;
    }
}
