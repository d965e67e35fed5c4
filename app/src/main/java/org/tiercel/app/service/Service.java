package org.tiercel.app.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.alerts.Webhooks;
import org.tiercel.app.settings.Settings;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.ReportsTopic;
import org.tiercel.core.BadInput;
import org.tiercel.core.Deadline;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer;
import org.tiercel.core.Meters;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.core.stack.Stacks;
import org.tiercel.ingest.GuestLists;
import org.tiercel.ingest.Ingest;
import org.tiercel.ingest.SpyRelay;
import org.tiercel.ingest.Sweep;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.OpenStack;
import org.tiercel.oslo.Broker;
import org.tiercel.reconciler.Reconciler;
import org.tiercel.reconciler.Situation;
import org.tiercel.streams.StreamsApp;
import org.tiercel.web.ApiServer;
import org.tiercel.web.Backend;
import org.tiercel.web.Metrics;

/** The whole of Tiercel, in one process. */
public final class Service implements Overview, Situation {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Settings settings;
    private final Wiring wiring;
    private final Metrics metrics = new Metrics();
    private final String cloudName;
    private final Instant startedAt = Instant.now();
    private final Board board = new Board();
    private final AtomicReference<Supplier<List<String>>> obstacles = new AtomicReference<>(() -> List.of("starting"));
    private volatile BooleanSupplier leads = () -> false;
    private volatile LongSupplier epoch = () -> 0;
    private volatile Casts casts = Casts.NONE;
    private volatile Function<String, CompletableFuture<Optional<String>>> projectNames =
            id -> CompletableFuture.completedFuture(Optional.empty());
    private volatile @Nullable OpenStack login;
    private volatile Optional<Stacks> stacks = Optional.empty();
    private volatile int port;
    private volatile Optional<LocalDoor> spyDoor = Optional.empty();

    private Service(Settings settings, String cloudName) {
        this.settings = settings;
        this.wiring = new Wiring(settings);
        this.cloudName = cloudName;
    }

    public static String version() {
        return requireNonNullElse(Service.class.getPackage().getImplementationVersion(), "unreleased");
    }

    /** Returns once every part has been started, which need not be ready yet. Closing {@code parts} stops it. */
    public static Service start(
            Settings settings, CloudConfig config, List<Broker> brokers, Observer observer, Parts parts)
            throws BadInput, IOException, InterruptedException {
        return start(new SettingsReader.WithCloud(settings, config, config), brokers, observer, parts);
    }

    public static Service start(SettingsReader.WithCloud loaded, List<Broker> brokers, Observer observer, Parts parts)
            throws BadInput, IOException, InterruptedException {
        var service = new Service(loaded.settings(), loaded.cloud().name());
        service.assemble(loaded.cloud(), loaded.ofStacks(), brokers, observer, parts);
        return service;
    }

    private void assemble(
            CloudConfig config, CloudConfig ofStacks, List<Broker> brokers, Observer observer, Parts parts)
            throws BadInput, IOException, InterruptedException {
        var stores = Stores.open(settings, cloudName, parts);
        Kafka kafka = stores.kafka();
        var events = stores.publisher().to(Topic.EVENTS);
        var cloud = wiring.cloud(config, metrics);
        login = cloud;
        // A client of its own, so that names use up none of the budget for repairs.
        projectNames = parts.add(new ProjectNames(wiring.cloud(config, Meters.NONE)))::of;
        var guests = new GuestLists();
        var relay = parts.add(
                new SpyRelay(kafka, stores.trust(), guests.overhearing(events), () -> epoch.getAsLong(), metrics));
        var kept = wiring.keptCasts(cloud);
        casts = kept.isPresent() ? kept.get() : Casts.NONE;
        var reconciler = parts.add(reconciler(stores, cloud, relay));
        var trail = parts.add(new KafkaTrail(stores.publisher()));
        spyDoor = Optional.of(stores.spyDoor());
        var backend = new Backend(
                this,
                reconciler.steering(),
                reconciler.silencing(),
                trail,
                () -> spyDoor,
                wiring.directory(config),
                this::stacks);
        port = parts.add(ApiServer.start(settings.listen(), settings.access(), backend, metrics))
                .port();

        createTopics(kafka);
        ReportsTopic.harden(kafka);
        trail.follow(kafka);
        // First, so that whatever is found from here on is news to a new webhook.
        parts.add(Webhooks.start(
                kafka, wiring.webhooks(wiring.webhookSecret()), wiring.sender(cloudName, port), metrics));
        var streams =
                parts.add(new StreamsApp(kafka, wiring.limits(), stores.data().resolve("streams"), stores.node()));
        Consumer<FindingChange> counting = metrics::changed;
        parts.add(board).follow(kafka, startedAt, counting.andThen(observer::finding), metrics::ended);
        var ingest = parts.add(new Ingest(
                brokers,
                wiring.busOptions(),
                kept.orElse(null),
                cloud,
                settings.api().listEvery(),
                events,
                metrics));
        var volumes = parts.add(ingest.watchVolumes(cloud.examiner(), events));
        var sweep = parts.add(new Sweep(
                volumes.sharedExaminer(),
                settings.audit().every(),
                settings.api().callsPerSecond(),
                guests,
                this::isWatching,
                events));
        stacks = Optional.of(RunningStacks.start(
                settings.stacks(), wiring.cloud(ofStacks, metrics), stores, reconciler, this, parts));
        var repairs = parts.add(followRepairs(kafka, observer, sweep));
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
                reasons.add("ZooKeeper: not connected to " + stores.zookeeper().connectString());
            }
            return reasons;
        });
    }

    private Reconciler reconciler(Stores stores, OpenStack cloud, SpyRelay relay) {
        var reconciler = new Reconciler(
                stores.zookeeper(),
                stores.node(),
                cloud,
                cloud,
                cloud.examiner(),
                relay,
                this,
                wiring.policy(),
                stores.publisher().to(Topic.REPAIRS, RepairRecord::id),
                stores.publisher().to(Topic.EVENTS),
                metrics);
        leads = reconciler::isLeader;
        epoch = reconciler::epoch;
        return reconciler;
    }

    private Follower followRepairs(Kafka kafka, Observer observer, Sweep sweep) {
        return new Follower(kafka, Topic.REPAIRS, Follower.From.BEGINNING, (id, repair) -> {
            if (repair != null && repair.updatedAt().isAfter(startedAt)) {
                observer.repair(repair);
                if (repair.state() == RepairRecord.State.VERIFIED || repair.state() == RepairRecord.State.SKIPPED) {
                    board.open().stream()
                            .filter(open -> open.id().equals(repair.findingId()))
                            .forEach(sweep::repaired);
                }
            }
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

    /** False too where Keystone cannot say. */
    boolean onlyReads() {
        try {
            return requireNonNull(login).onlyReads();
        } catch (CloudException e) {
            return false;
        }
    }

    public LocalDoor spyDoor() {
        return spyDoor.orElseThrow();
    }

    public URI url() {
        return wiring.url(port);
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
    public Optional<Stacks> stacks() {
        return stacks;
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
    public Revisions revisions() {
        return board.revisions();
    }

    @Override
    public CompletableFuture<Optional<String>> projectName(String projectId) {
        return projectNames.apply(projectId);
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
