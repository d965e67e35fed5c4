package org.tiercel.stacks;

import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.tiercel.core.Finding;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;
import org.tiercel.core.stack.Topology;

/** The real service and a real ZooKeeper, with time as data and every step on the test's own thread. */
abstract class OnAFakeCloud {
    static final String SHOP = """
            heat_template_version: 2018-08-31
            parameters:
              image: {type: string, default: tiny}
              size: {type: number, default: 1}
              password: {type: string, hidden: true, default: hunter2}
            resources:
              net: {type: OS::Neutron::Net}
              subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
              port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}, description: ours}}
              disk: {type: OS::Cinder::Volume, properties: {size: {get_param: size}}}
              link: {type: OS::Cinder::VolumeAttachment, properties: {instance_uuid: {get_resource: db}, volume_id: {get_resource: disk}}}
              db:
                type: OS::Nova::Server
                properties: {image: {get_param: image}, flavor: small, admin_pass: {get_param: password}, networks: [port: {get_resource: port}]}
                metadata: {tiercel: {placement: {apart: all}}}
              web: {type: OS::Nova::Server, properties: {image: tiny, flavor: small}, metadata: {tiercel: {placement: {apart: all}}}}
            outputs: {login: {value: {list_join: [":", [{get_attr: [db, name]}, {get_param: password}]]}}}
            """;

    static TestingServer server;
    static CuratorFramework zookeeper;

    final List<Topology> topic = new ArrayList<>();
    final Map<String, Finding> findings = new LinkedHashMap<>();
    final Vault vault = new Vault(new byte[32]);
    FakeCloud cloud;
    StackService stacks;
    Instant now = Instant.parse("2026-12-25T10:00:00Z");
    long epoch = 1;
    boolean kafkaLosesAnswers;
    String root;

    @BeforeAll
    static void startZooKeeper() throws Exception {
        server = new TestingServer(
                new InstanceSpec(
                        null, -1, -1, -1, true, -1, -1, -1, Map.of("clientPortAddress", "127.0.0.1"), "127.0.0.1"),
                true);
        zookeeper = CuratorFrameworkFactory.newClient(server.getConnectString(), 60_000, 500, new RetryNTimes(0, 0));
        zookeeper.start();
        zookeeper.blockUntilConnected();
    }

    @AfterAll
    static void stopZooKeeper() throws IOException {
        zookeeper.close();
        server.close();
    }

    @BeforeEach
    void startAfresh() throws Exception {
        cloud = new FakeCloud();
        root = UUID.randomUUID().toString();
        topic.clear();
        restart();
    }

    /** Nothing that was only in memory is left. */
    void restart() throws Exception {
        var log = new TopologyLog(vault, records -> {
            topic.addAll(records);
            if (kafkaLosesAnswers) {
                throw new IOException("no answer");
            }
        });
        topic.forEach(log::accept);
        stacks = new StackService(new StackService.Means(
                cloud,
                zookeeper.usingNamespace(root),
                vault,
                log,
                changes ->
                        changes.forEach(change -> findings.put(change.finding().id(), change.finding())),
                () -> Optional.of(open()),
                () -> epoch,
                URI.create("http://gateway.invalid"),
                Runnable::run,
                () -> now));
        var hook = cloud.hook;
        cloud.hook = moment -> {};
        stacks.round();
        cloud.hook = hook;
    }

    List<Finding> open() {
        return findings.values().stream().filter(Finding::isOpen).toList();
    }

    static Stacks.Source source(String text, String... parameter) {
        return new Stacks.Source(
                "t.yaml", text, parameter.length == 0 ? Map.of() : Map.of(parameter[0], parameter[1]), Map.of());
    }

    void settle() throws Exception {
        for (int round = 0; round < 25; round++) {
            now = now.plusSeconds(5);
            stacks.round();
        }
    }

    StackView up(String name, Stacks.Source source, String... consent) throws Exception {
        stacks.up(name, source, Set.of(consent));
        settle();
        return stacks.stack(name).orElseThrow();
    }

    /** How many there are of each kind. */
    Map<String, Long> census() {
        return cloud.things.keySet().stream()
                .collect(Collectors.groupingBy(path -> path.replaceAll("/[0-9a-f-]{36}", ""), Collectors.counting()));
    }
}
