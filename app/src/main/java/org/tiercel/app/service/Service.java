package org.tiercel.app.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.app.cluster.Seat;
import org.tiercel.app.embedded.DiskWatch;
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
import org.tiercel.core.Member.Role;
import org.tiercel.core.Meters;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.core.stack.Stacks;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.OpenStack;
import org.tiercel.oslo.Broker;
import org.tiercel.reconciler.Reconciler;
import org.tiercel.reconciler.Situation;
import org.tiercel.spot.SpotService;
import org.tiercel.web.ApiServer;
import org.tiercel.web.Backend;
import org.tiercel.web.Metrics;

/** One running Tiercel: the whole of it, or one member of a cluster. */
public final class Service implements Overview, Situation {
    static final String UNREAD = "Kafka: its topics have not been read up to the present yet";

    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Settings settings;
    private final Wiring wiring;
    private final Metrics metrics = new Metrics();
    private final String cloudName;
    private final Instant startedAt = Instant.now();
    private final Board board = new Board();
    private final Duty duty = new Duty();
    private volatile @Nullable Node node;
    private volatile Function<String, CompletableFuture<Optional<String>>> projectNames =
            id -> CompletableFuture.completedFuture(Optional.empty());
    private volatile @Nullable OpenStack login;
    private volatile Optional<Stacks> stacks = Optional.empty();
    private volatile Supplier<Optional<String>> halt = Optional::empty;
    private volatile Optional<SpotService> spot = Optional.empty();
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
        var loaded = new SettingsReader.WithCloud(settings, config, config);
        return start(loaded, Seat.withEveryRole(), brokers, observer, parts);
    }

    public static Service start(
            SettingsReader.WithCloud loaded, Seat seat, List<Broker> brokers, Observer observer, Parts parts)
            throws BadInput, IOException, InterruptedException {
        var service = new Service(loaded.settings(), loaded.cloud().name());
        if (service.wiring.isAlone() && !(seat.has(Role.LEAD) && seat.has(Role.DETECT))) {
            throw new BadInput(
                    "--roles leaves work to other members, and they can only share a Kafka and a ZooKeeper"
                            + " that are not embedded. Set kafka.bootstrap-servers and zookeeper.connect, or leave --roles out.");
        }
        service.assemble(loaded, seat, brokers, observer, parts);
        return service;
    }

    private void assemble(
            SettingsReader.WithCloud loaded, Seat seat, List<Broker> brokers, Observer observer, Parts parts)
            throws BadInput, IOException, InterruptedException {
        CloudConfig config = loaded.cloud();
        var stores = Stores.open(settings, cloudName, parts);
        Kafka kafka = stores.kafka();
        var cloud = wiring.cloud(config, metrics);
        login = cloud;
        // A client of its own, so that names use up none of the budget for repairs.
        projectNames = parts.add(new ProjectNames(wiring.cloud(config, Meters.NONE)))::of;
        var disk = parts.add(DiskWatch.start(settings.dataDir()));
        halt = disk::obstacle;
        var reconciler = parts.add(reconciler(stores, cloud));
        cloud.changeOnlyWhile(reconciler::isLeader);
        var member = new Node(seat, wiring.isAlone(), stores, reconciler, duty, startedAt);
        node = member;
        var trail = parts.add(new KafkaTrail(stores.publisher()));
        spyDoor = Optional.of(stores.spyDoor());
        var backend = new Backend(
                this,
                reconciler.steering(),
                reconciler.silencing(),
                trail,
                () -> spyDoor,
                wiring.directory(config),
                this::stacks,
                this::spot);
        port = parts.add(ApiServer.start(settings.listen(), settings.access(), backend, metrics))
                .port();

        member.requireFormat();
        int replicas = createTopics(kafka, member);
        ReportsTopic.harden(kafka);
        trail.follow(kafka);
        Consumer<FindingChange> counting = metrics::changed;
        parts.add(board).follow(kafka, startedAt, counting.andThen(observer::finding), metrics::ended);
        var repairs = parts.add(followRepairs(kafka, observer));
        stacks = Optional.of(RunningStacks.start(
                settings.stacks(),
                wiring.cloud(loaded.ofStacks(), metrics),
                stores,
                reconciler,
                this,
                wiring.isAlone(),
                parts));
        var means = new Watch.Means(
                wiring,
                stores,
                cloud,
                brokers,
                wiring.webhooks(wiring.webhookSecret()),
                wiring.ownerWebhooks(wiring.webhookSecret()),
                wiring.sender(cloudName, port),
                reconciler::epoch,
                member::detectedUpTo,
                this::isWatching,
                serverId -> spot.ifPresent(market -> market.stir(serverId)),
                metrics);
        member.join(means, replicas, parts);
        spot = Optional.of(parts.add(spot(stores, wiring.cloud(config, metrics), reconciler)));
        member.waitsFor(() -> {
            var reasons = new ArrayList<String>();
            if (!board.caughtUp() || !repairs.caughtUp()) {
                reasons.add(UNREAD);
            } else if (!board.isInTouch()) {
                reasons.add("Kafka: it does not answer, so what is shown here may be old");
            }
            if (!reconciler.isConnected()) {
                reasons.add("ZooKeeper: not connected to " + stores.zookeeper().connectString());
            }
            disk.obstacle().ifPresent(reasons::add);
            return reasons;
        });
    }

    private Reconciler reconciler(Stores stores, OpenStack cloud) {
        return new Reconciler(
                stores.zookeeper(),
                cloud,
                cloud,
                cloud.examiner(),
                duty,
                this,
                wiring.policy(),
                stores.publisher().to(Topic.REPAIRS, RepairRecord::id),
                stores.publisher().to(Topic.EVENTS),
                metrics);
    }

    /** @param cloud a client of its own, so that bids use up none of the budget for repairs */
    private SpotService spot(Stores stores, OpenStack cloud, Reconciler reconciler) {
        cloud.changeOnlyWhile(reconciler::isLeader);
        return new SpotService(new SpotService.Means(
                settings.spot().options(),
                stores.kafka(),
                stores.publisher(),
                cloud,
                duty,
                reconciler::epoch,
                this::openFindings,
                () -> isWatching() && !reconciler.isHeldBack(),
                Clock.tickMillis(ZoneOffset.UTC)));
    }

    private Follower followRepairs(Kafka kafka, Observer observer) {
        return new Follower(kafka, Topic.REPAIRS, Follower.From.BEGINNING, (id, repair) -> {
            if (repair != null && repair.updatedAt().isAfter(startedAt)) {
                observer.repair(repair);
                if (repair.state() == RepairRecord.State.VERIFIED || repair.state() == RepairRecord.State.SKIPPED) {
                    board.open().stream()
                            .filter(open -> open.id().equals(repair.findingId()))
                            .forEach(open -> duty.watch().ifPresent(watch -> watch.repaired(open)));
                }
            }
        });
    }

    /** @return how many replicas a new topic is to have */
    private static int createTopics(Kafka kafka, Node node) throws InterruptedException {
        for (boolean told = false; ; told = true) {
            try {
                kafka.createTopics();
                return kafka.replicas();
            } catch (IOException e) {
                String problem = "Kafka at " + kafka.bootstrapServers() + ": " + e.getMessage();
                node.waitsFor(() -> List.of(problem));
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

    /** Empty until it has been started. */
    public Optional<Spot> spot() {
        return spot.map(Function.identity());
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
        var member = node;
        return member != null && member.waitingFor().isEmpty();
    }

    @Override
    public Optional<String> halt() {
        return halt.get();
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
        return duty;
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
        var member = requireNonNull(node);
        var waitingFor = member.waitingFor();
        return new Status(
                version(),
                cloudName,
                startedAt,
                waitingFor.isEmpty(),
                waitingFor,
                member.leads(),
                settings.repairs().modes(),
                member.name(),
                member.members());
    }
}
