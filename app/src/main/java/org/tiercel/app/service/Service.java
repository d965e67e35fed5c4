package org.tiercel.app.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.alerts.Webhooks;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.app.settings.Settings;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.ReportsTopic;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Counter;
import org.tiercel.core.Deadline;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.HostPort;
import org.tiercel.core.Ids;
import org.tiercel.core.Layer;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.ingest.GuestLists;
import org.tiercel.ingest.Ingest;
import org.tiercel.ingest.SpyRelay;
import org.tiercel.ingest.Sweep;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.oslo.Broker;
import org.tiercel.reconciler.Reconciler;
import org.tiercel.reconciler.Situation;
import org.tiercel.streams.StreamsApp;
import org.tiercel.web.ApiServer;
import org.tiercel.web.Metrics;

/** The whole of Tiercel, in one process. */
public final class Service implements Overview, Situation {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Settings settings;
    private final String cloudName;
    private final Instant startedAt = Instant.now();
    private final Board board = new Board();
    private final AtomicReference<Supplier<List<String>>> obstacles = new AtomicReference<>(() -> List.of("starting"));
    private volatile BooleanSupplier leads = () -> false;
    private volatile LongSupplier epoch = () -> 0;
    private volatile Casts casts = Casts.NONE;
    private volatile int port;

    private Service(Settings settings, String cloudName) {
        this.settings = settings;
        this.cloudName = cloudName;
    }

    public static String version() {
        return requireNonNullElse(Service.class.getPackage().getImplementationVersion(), "unreleased");
    }

    /** Returns once every part has been started, which need not be ready yet. Closing {@code parts} stops it. */
    public static Service start(
            Settings settings, CloudConfig config, List<Broker> brokers, Observer observer, Parts parts)
            throws BadInput, IOException, InterruptedException {
        var service = new Service(settings, config.name());
        service.assemble(config, brokers, observer, parts);
        return service;
    }

    private void assemble(CloudConfig config, List<Broker> brokers, Observer observer, Parts parts)
            throws BadInput, IOException, InterruptedException {
        var wiring = new Wiring(settings);
        var data = parts.add(DataFolder.open(settings.dataDir()));
        var metrics = new Metrics();
        var cloud = wiring.cloud(config, metrics);
        String zookeeper = settings.zookeeper() != null
                ? settings.zookeeper()
                : parts.add(EmbeddedZooKeeper.start(data.resolve("zookeeper"))).connectString();
        var trust = TrustFolder.open(data.resolve(TrustFolder.NAME));
        String prefix = Wiring.namespace(settings.kafka(), cloudName);
        var kafka = new Kafka(
                settings.kafka() != null
                        ? settings.kafka()
                        : parts.add(EmbeddedKafka.start(data.resolve("kafka"), trust, prefix))
                                .bootstrapServers(),
                prefix);
        var publisher = parts.add(new Publisher(kafka));
        String node = node(data);
        var guests = new GuestLists();
        var relay = parts.add(new SpyRelay(
                kafka, trust, guests.overhearing(publisher.to(Topic.EVENTS)), () -> epoch.getAsLong(), metrics));
        var kept = wiring.keptCasts(cloud);
        casts = kept.isPresent() ? kept.get() : Casts.NONE;
        var reconciler = parts.add(new Reconciler(
                new Reconciler.Address(zookeeper, Wiring.namespace(settings.zookeeper(), cloudName), node),
                cloud,
                cloud,
                cloud.examiner(),
                relay,
                this,
                wiring.policy(),
                publisher.to(Topic.REPAIRS, RepairRecord::id),
                publisher.to(Topic.EVENTS),
                metrics));
        leads = reconciler::isLeader;
        epoch = reconciler::epoch;
        var door = new LocalDoor(kafka.bootstrapServers(), prefix, trust.path().toString());
        port = parts.add(ApiServer.start(
                        settings.listen(),
                        this,
                        reconciler.steering(),
                        reconciler.silencing(),
                        () -> Optional.of(door),
                        metrics))
                .port();

        createTopics(kafka);
        ReportsTopic.harden(kafka);
        // First, so that whatever is found from here on is news to a new webhook.
        parts.add(Webhooks.start(kafka, wiring.webhooks(data), metrics));
        var streams = parts.add(new StreamsApp(kafka, wiring.limits(), data.resolve("streams"), node));
        parts.add(board).follow(kafka, startedAt, change -> {
            if (change.change() == FindingChange.Change.OPENED) {
                metrics.count(Counter.FINDINGS_OPENED, Words.of(change.finding().kind()));
            }
            observer.finding(change);
        });
        var ingest = parts.add(new Ingest(
                brokers,
                wiring.busOptions(),
                kept.orElse(null),
                cloud,
                settings.api().listEvery(),
                publisher.to(Topic.EVENTS),
                metrics));
        var volumes = parts.add(ingest.watchVolumes(cloud.examiner(), publisher.to(Topic.EVENTS)));
        var sweep = parts.add(new Sweep(
                volumes.sharedExaminer(),
                settings.audit().every(),
                settings.api().callsPerSecond(),
                guests,
                this::isWatching,
                publisher.to(Topic.EVENTS)));
        var repairs = parts.add(new Follower(kafka, Topic.REPAIRS, Follower.From.BEGINNING, (id, repair) -> {
            if (repair != null && repair.updatedAt().isAfter(startedAt)) {
                observer.repair(repair);
                if (repair.state() == RepairRecord.State.VERIFIED || repair.state() == RepairRecord.State.SKIPPED) {
                    board.open().stream()
                            .filter(open -> open.id().equals(repair.findingId()))
                            .forEach(sweep::repaired);
                }
            }
        }));

        var commands = parts.add(new Follower(kafka, Topic.COMMANDS, Follower.From.NOW, (none, command) -> {
            if (command != null) {
                ingest.obey(command);
                volumes.obey(command);
                relay.obey(command);
                sweep.obey(command);
            }
        }));
        obstacles.set(() -> {
            var reasons = new ArrayList<>(ingest.obstacles());
            relay.obstacle().ifPresent(reasons::add);
            streams.obstacle().ifPresent(reasons::add);
            if (!board.caughtUp() || !commands.caughtUp() || !repairs.caughtUp()) {
                reasons.add("Kafka: its topics have not been read up to the present yet");
            }
            if (!reconciler.isConnected()) {
                reasons.add("ZooKeeper: not connected to " + zookeeper);
            }
            return reasons;
        });
    }

    private void createTopics(Kafka kafka) throws InterruptedException {
        for (boolean told = false; ; told = true) {
            try {
                kafka.createTopics();
                return;
            } catch (IOException e) {
                String problem = "Kafka at " + kafka.bootstrapServers() + ": " + e.getMessage();
                obstacles.set(() -> List.of(problem));
                if (!told) {
                    LOG.warn("Cannot use {}. Will keep trying", problem);
                }
                Thread.sleep(1000);
            }
        }
    }

    /** This process's name in Kafka's group and in the lease. */
    private static String node(DataFolder data) throws IOException {
        Path file = data.resolve("node");
        if (!Files.exists(file) || Files.size(file) == 0) {
            Files.writeString(file, Ids.of("node", UUID.randomUUID()) + "\n");
        }
        return Files.readString(file).strip();
    }

    public URI url() {
        return URI.create("http://" + HostPort.of(settings.listen().getHostString(), port));
    }

    /** Waits for as long as it takes: the parts say what holds them up, and keep trying. */
    public void awaitReady() throws InterruptedException {
        while (!isWatching()) {
            Thread.sleep(50);
        }
    }

    @Override
    public boolean isWatching() {
        return waitingFor().isEmpty();
    }

    private List<String> waitingFor() {
        return requireNonNull(obstacles.get()).get();
    }

    @Override
    public Optional<List<Finding>> openFindings() {
        return board.caughtUp() ? Optional.of(board.open()) : Optional.empty();
    }

    @Override
    public Casts casts() {
        return casts;
    }

    @Override
    public Collection<Finding> findings() {
        return board.findings();
    }

    @Override
    public Optional<Layer> layer(String id) {
        return board.layer(id);
    }

    @Override
    public Collection<Deadline> deadlines() {
        return board.deadlines();
    }

    @Override
    public Collection<Layer> layers() {
        return board.layers();
    }

    @Override
    public List<RequestTrace> request(String requestId) {
        return board.request(requestId);
    }

    @Override
    public Collection<RequestTrace> traces() {
        return board.traces();
    }

    @Override
    public Status status() {
        var waitingFor = waitingFor();
        return new Status(
                version(),
                cloudName,
                startedAt,
                waitingFor.isEmpty(),
                waitingFor,
                leads.getAsBoolean(),
                settings.repairs().modes());
    }
}
