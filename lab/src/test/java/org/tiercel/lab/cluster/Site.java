package org.tiercel.lab.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;

/**
 * Three Tiercels, three Kafka brokers and three ZooKeeper servers, each a process of its own. The servers have their
 * makers' default timeouts. It needs no test library, since a benchmark uses it too.
 */
public final class Site implements AutoCloseable {
    private static final Path ROOT = Path.of(System.getProperty("tiercel.root"));
    private static final int SIZE = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public final Switchboard network = new Switchboard();
    public final List<Machine> brokers = new ArrayList<>();
    public final List<Machine> zookeepers = new ArrayList<>();
    public final List<Machine> members = new ArrayList<>();

    private final Path folder;
    private final List<Machine> all = new CopyOnWriteArrayList<>();
    private final Map<Machine, Integer> ports = new HashMap<>();
    private final Thread atExit = new Thread(() -> all.forEach(Machine::kill));
    private String kafka;

    public Site(Path folder) {
        this.folder = folder;
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /**
     * Returns once every member is ready.
     *
     * @param environment names the cloud; an address in OS_COMPUTE_ENDPOINT_OVERRIDE is cut off with the bus
     * @param settings more lines of tiercel.yaml
     */
    public void start(String busUrl, Map<String, String> environment, String settings) throws Exception {
        String zookeeper = startZooKeeper();
        kafka = startKafka();
        var variables = new HashMap<>(environment);
        if (variables.containsKey("OS_COMPUTE_ENDPOINT_OVERRIDE")) {
            variables.put(
                    "OS_COMPUTE_ENDPOINT_OVERRIDE", behindTheNetwork(variables.get("OS_COMPUTE_ENDPOINT_OVERRIDE")));
        }
        String bus = behindTheNetwork(busUrl);
        for (int i = 1; i <= SIZE; i++) {
            String name = "ops-" + i;
            var member = tiercel(name, variables, "run", "--config", name + ".yaml", "--host", "ops");
            members.add(member);
            ports.put(member, network.freePort());
            Files.writeString(member.folder().resolve(name + ".yaml"), """
                    cloud: lab
                    bus: {urls: ["%s"]}
                    http: {listen: "127.0.0.1:%d"}
                    kafka: {bootstrap-servers: "%s"}
                    zookeeper: {connect: "%s"}
                    %s
                    """.formatted(
                            bus, ports.get(member), kafka, zookeeper, settings));
        }
        members.get(0).start();
        await("the first member", () -> answers(members.get(0), "/-/ready"));
        for (Machine member : members.subList(1, SIZE)) {
            copyKeys(members.get(0).folder().resolve("data"), member.folder().resolve("data"));
            member.start();
        }
        awaitWhole();
    }

    private String behindTheNetwork(String url) throws IOException {
        int port = URI.create(url).getPort();
        return url.replace(":" + port, ":" + network.front(null, port));
    }

    /** As docs/cluster.md has it. */
    private static void copyKeys(Path from, Path to) throws Exception {
        String script =
                "mkdir -m 700 \"$0\" && for f in trust stack-key webhook-secret; do [ ! -e $f ] || cp -a $f \"$0\"; done";
        if (new ProcessBuilder("sh", "-ec", script, to.toString())
                        .directory(from.toFile())
                        .inheritIO()
                        .start()
                        .waitFor()
                != 0) {
            throw new IOException("the keys were not copied");
        }
    }

    public Machine tiercel(String name, Map<String, String> environment, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(ROOT.resolve("tiercel").toString()));
        command.addAll(List.of(arguments));
        var machine = new Machine(folder.resolve(name), command, environment);
        all.add(machine);
        return machine;
    }

    private Machine java(String name, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                ROOT + "/app/target/lib/*"));
        command.addAll(List.of(arguments));
        var machine = new Machine(folder.resolve(name), command, Map.of());
        all.add(machine);
        return machine;
    }

    private record Port(int own, int called) {}

    private List<Port> portsFor(List<Machine> machines) throws IOException {
        var result = new ArrayList<Port>();
        for (Machine machine : machines) {
            int own = network.freePort();
            result.add(new Port(own, network.front(machine, own)));
        }
        return result;
    }

    private static String addresses(List<Port> ports) {
        return ports.stream().map(port -> "127.0.0.1:" + port.called()).collect(Collectors.joining(","));
    }

    private String startZooKeeper() throws IOException {
        for (int i = 1; i <= SIZE; i++) {
            zookeepers.add(java("zookeeper-" + i, "org.apache.zookeeper.server.quorum.QuorumPeerMain", "./zoo.cfg"));
        }
        var clients = portsFor(zookeepers);
        var quorum = portsFor(zookeepers);
        var election = portsFor(zookeepers);
        for (int i = 0; i < SIZE; i++) {
            Machine server = zookeepers.get(i);
            var text = new StringBuilder(
                    """
                    tickTime=2000
                    initLimit=10
                    syncLimit=5
                    dataDir=%s
                    clientPortAddress=127.0.0.1
                    clientPort=%d
                    admin.enableServer=false
                    """.formatted(server.folder(), clients.get(i).own()));
            for (int peer = 0; peer < SIZE; peer++) {
                text.append("server.%d=127.0.0.1:%d:%d\n"
                        .formatted(
                                peer + 1,
                                peer == i
                                        ? quorum.get(peer).own()
                                        : quorum.get(peer).called(),
                                peer == i
                                        ? election.get(peer).own()
                                        : election.get(peer).called()));
            }
            Files.writeString(server.folder().resolve("zoo.cfg"), text);
            Files.writeString(server.folder().resolve("myid"), String.valueOf(i + 1));
            ports.put(server, clients.get(i).own());
            server.start();
        }
        return addresses(clients);
    }

    private String startKafka() throws IOException {
        for (int i = 1; i <= SIZE; i++) {
            brokers.add(java("kafka-" + i, "kafka.Kafka", "server.properties"));
        }
        var clients = portsFor(brokers);
        var controllers = portsFor(brokers);
        String voters = IntStream.range(0, SIZE)
                .mapToObj(i -> i + "@127.0.0.1:" + controllers.get(i).called())
                .collect(Collectors.joining(","));
        String id = Uuid.randomUuid().toString();
        var formats = new ArrayList<Machine>();
        for (int i = 0; i < SIZE; i++) {
            Path file = brokers.get(i).folder().resolve("server.properties");
            Files.writeString(file, """
                    process.roles=broker,controller
                    node.id=%d
                    listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d
                    advertised.listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d
                    controller.quorum.voters=%s
                    controller.listener.names=CONTROLLER
                    log.dirs=%s
                    log.cleaner.dedupe.buffer.size=8000000
                    offsets.topic.num.partitions=3
                    transaction.state.log.num.partitions=3
                    """.formatted(
                            i,
                            clients.get(i).own(),
                            controllers.get(i).own(),
                            clients.get(i).called(),
                            controllers.get(i).called(),
                            voters,
                            file.resolveSibling("data")));
            formats.add(java(
                    "format-" + i,
                    "kafka.tools.StorageTool",
                    "format",
                    "--cluster-id=" + id,
                    "--config",
                    file.toString()));
            formats.get(i).start();
        }
        for (int i = 0; i < SIZE; i++) {
            if (formats.get(i).awaitExit() != 0) {
                throw new IOException(Files.readString(formats.get(i).log()));
            }
            brokers.get(i).start();
        }
        return addresses(clients);
    }

    public List<Machine> machines() {
        return all;
    }

    public String url(Machine member) {
        return "http://127.0.0.1:" + ports.get(member);
    }

    private HttpResponse<String> get(Machine member, String path) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url(member) + path))
                        .timeout(Duration.ofSeconds(10))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    public boolean answers(Machine member, String path) throws InterruptedException {
        try {
            return get(member, path).statusCode() == 200;
        } catch (IOException e) {
            return false;
        }
    }

    public JsonNode read(Machine member, String path) throws IOException, InterruptedException {
        return new ObjectMapper().readTree(get(member, "/api/v1/" + path).body());
    }

    public List<Machine> membersBut(Machine... lost) {
        return members.stream()
                .filter(member -> !List.of(lost).contains(member))
                .toList();
    }

    public Optional<Machine> leaderAmong(List<Machine> some) throws InterruptedException {
        for (Machine member : some) {
            if (answers(member, "/-/leader")) {
                return Optional.of(member);
            }
        }
        return Optional.empty();
    }

    public Machine leader() throws Exception {
        return find("a leader", () -> leaderAmong(members));
    }

    public Machine detector() throws Exception {
        return find("a member that detects", () -> {
            for (Machine member : members) {
                JsonNode status = read(member, "status");
                if (status.path("members")
                        .valueStream()
                        .anyMatch(one -> one.path("detecting").asBoolean()
                                && one.path("node").equals(status.path("node")))) {
                    return Optional.of(member);
                }
            }
            return Optional.empty();
        });
    }

    /** The broker that leads the topic of events. */
    public Machine busiestBroker() throws Exception {
        return brokers.get(
                partitions().get("tiercel-lab.events").get(0).leader().id());
    }

    private Map<String, List<TopicPartitionInfo>> partitions() throws Exception {
        try (var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", kafka))) {
            var names = admin.listTopics(new ListTopicsOptions().listInternal(true))
                    .names()
                    .get();
            var result = new HashMap<String, List<TopicPartitionInfo>>();
            admin.describeTopics(names)
                    .allTopicNames()
                    .get()
                    .forEach((name, topic) -> result.put(name, topic.partitions()));
            return result;
        }
    }

    public Machine leadingZooKeeper() throws Exception {
        return find(
                "a ZooKeeper that leads",
                () -> zookeepers.stream()
                        .filter(server -> mode(server).contains("Mode: leader"))
                        .findAny());
    }

    private String mode(Machine server) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), ports.get(server))) {
            socket.setSoTimeout(5000);
            socket.getOutputStream().write("srvr".getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        } catch (IOException e) {
            return "";
        }
    }

    /** Until one of these leads, and each of them is ready. */
    public void awaitReady(List<Machine> some) throws Exception {
        await("the members " + some + " to be ready", () -> {
            boolean ready = leaderAmong(some).isPresent();
            for (Machine member : some) {
                ready = ready && answers(member, "/-/ready");
            }
            return ready;
        });
    }

    /** Until the next loss would again be the only one. */
    public void awaitWhole() throws Exception {
        await(
                "ZooKeeper",
                () -> zookeepers.stream().allMatch(server -> mode(server).contains("Mode: ")));
        await(
                "three replicas of everything",
                () -> partitions().values().stream()
                        .flatMap(List::stream)
                        .allMatch(partition -> partition.isr().size() == SIZE));
        awaitReady(members);
    }

    private <T> T find(String what, Callable<Optional<T>> search) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        Optional<T> found = search.call();
        for (; found.isEmpty(); found = search.call()) {
            if (System.nanoTime() > deadline) {
                var reasons = new StringBuilder();
                for (Machine member : members) {
                    if (answers(member, "/-/healthy")) {
                        reasons.append(
                                "\n" + member + ": " + get(member, "/-/ready").body());
                    }
                }
                throw new AssertionError("Waited in vain for " + what + reasons);
            }
            Thread.sleep(200);
        }
        return found.get();
    }

    public void await(String what, Callable<Boolean> condition) throws Exception {
        find(what, () -> Optional.of(condition.call()).filter(holds -> holds));
    }

    @Override
    public void close() throws IOException {
        all.forEach(Machine::kill);
        Runtime.getRuntime().removeShutdownHook(atExit);
        network.close();
    }
}
