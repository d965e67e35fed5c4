package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.apache.zookeeper.CreateMode;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Layer;
import org.tiercel.core.Meters;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Steering;
import org.tiercel.reconciler.FakeNova.Vm;

/** A reconciler's parts on a real ZooKeeper, with a cloud, findings and a clock that the test moves by hand. */
final class World implements Situation, AutoCloseable {
    static final Duration MAX_INTENT_AGE = Duration.ofMinutes(15);
    static final Duration VERIFY_WITHIN = Duration.ofMinutes(2);
    static final TestingServer SERVER = server(true);
    private static final CuratorFramework CLIENT = connect();

    Instant now = Instant.parse("2026-01-01T10:00:00Z");
    final FakeNova nova = new FakeNova(() -> now);
    final FakeCasts casts = new FakeCasts();
    final List<Finding> open = new CopyOnWriteArrayList<>();
    final List<RepairRecord> announced = new CopyOnWriteArrayList<>();
    final List<String> counted = new CopyOnWriteArrayList<>();
    final String root = UUID.randomUUID().toString();
    final CuratorFramework zookeeper = CLIENT.usingNamespace(root);

    boolean watching = true;
    Optional<String> halt = Optional.empty();
    boolean findingsRead = true;
    int perMinute = 10;
    Outlet<RepairRecord> outlet = announced::addAll;
    /** Runs whenever the leader asks for its lease, as it does before each write and each call. */
    Runnable atLease = () -> {};

    String lease;
    ZooKeeperJournal journal;
    Silences silences;
    final List<Event> events = new CopyOnWriteArrayList<>();
    Steering desk;
    Leader leader;
    private final Map<RepairKind, RepairMode> modes = new EnumMap<>(RepairKind.class);
    private final List<ZooKeeperJournal> journals = new ArrayList<>();
    private int findings;

    World() {
        mode(RepairMode.AUTO);
        restart();
    }

    static TestingServer server(boolean started) {
        System.setProperty("zookeeper.forceSync", "no");
        try {
            var loopback = Map.<String, Object>of("clientPortAddress", "127.0.0.1");
            return new TestingServer(
                    new InstanceSpec(null, -1, -1, -1, true, -1, -1, -1, loopback, "127.0.0.1"), started);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static CuratorFramework connect() {
        var client = CuratorFrameworkFactory.newClient(SERVER.getConnectString(), new RetryOneTime(100));
        client.start();
        return client;
    }

    void mode(RepairMode mode) {
        EnumSet.allOf(RepairKind.class).forEach(kind -> mode(kind, mode));
    }

    void mode(RepairKind kind, RepairMode mode) {
        modes.put(kind, mode);
    }

    Policy policy() {
        var within = Stream.of(Operation.values()).collect(Collectors.toMap(each -> each, each -> VERIFY_WITHIN));
        return new Policy(modes, perMinute, MAX_INTENT_AGE, within, Recovery.DEFAULT);
    }

    /** A new process takes over. The old leader goes on believing that it holds the lease. */
    void restart() {
        try {
            if (lease != null) {
                zookeeper.delete().forPath(lease);
            }
            lease = zookeeper.create().withMode(CreateMode.EPHEMERAL_SEQUENTIAL).forPath("/held-");
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        journal = new ZooKeeperJournal(zookeeper);
        journals.add(journal);
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(journal::isAvailable);
        desk = new Desk(journal, () -> now);
        String held = lease;
        Supplier<Optional<String>> believed = () -> {
            atLease.run();
            return Optional.of(held);
        };
        silences = new Silences(zookeeper, journal::isAvailable, events::addAll, () -> now);
        var keeper = new Gatekeeper(journal, believed, silences::standing, this, policy(), () -> now);
        leader = new Leader(journal, keeper, nova, this, policy(), () -> now);
    }

    Vm suffer(Mishap mishap) {
        return suffer(mishap, mishap.reason());
    }

    Vm suffer(Mishap mishap, Reason reason) {
        Vm vm = mishap.befall(nova);
        find(vm, mishap, reason);
        return vm;
    }

    /** Replaces the server's open finding with one about its latest request. */
    void find(Vm vm, Mishap mishap, Reason reason) {
        open.removeIf(finding -> finding.subject().id().equals(vm.id));
        String request = vm.action == null ? "req-build" : vm.action.requestId();
        find(
                new Subject(Subject.Type.SERVER, vm.id, vm.id),
                reason,
                request,
                mishap.operation,
                mishap.owner().id());
    }

    Finding deafCompute() {
        String id = ServiceId.compute(FakeNova.HOST).id();
        return find(new Subject(Subject.Type.SERVICE, id, id), Reason.SERVICE_DEAF, null, null, null);
    }

    Finding massFailure() {
        return find(new Subject(Subject.Type.CLOUD, "cloud", "the cloud"), Reason.MASS_FAILURE, null, null, null);
    }

    Finding find(Subject subject, Reason reason, String request, Operation operation, String owner) {
        var finding = new Found("f-" + ++findings, reason, subject, subject.name() + " is " + Words.of(reason), now)
                .ofRequest(request, operation, owner, FakeNova.OWNER);
        open.add(finding);
        return finding;
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    void round() throws Exception {
        leader.round();
    }

    /** Lets the leader and the compute work for longer than a call of unknown outcome is waited for. */
    void settle() throws Exception {
        for (int i = 0; i < 5; i++) {
            round();
            nova.work();
            pass(Duration.ofSeconds(11));
        }
    }

    void announce() throws Exception {
        Meters meters = (counter, labels) -> counted.add(String.join(" ", labels));
        new Announcer(journal, () -> Optional.of(lease), outlet, meters).round();
    }

    /** The server's newest repair, as ZooKeeper has it. */
    RepairRecord repair(Vm vm) throws Exception {
        var newest = desk.repairs().stream()
                .filter(repair -> repair.subject().id().equals(vm.id))
                .findFirst();
        return journal.read(newest.orElseThrow().id()).orElseThrow().repair();
    }

    void approve(Vm vm) throws Exception {
        desk.approve(repair(vm).id(), null);
    }

    void expect(Vm vm, RepairRecord.State state, String note, Act... calls) throws Exception {
        RepairRecord repair = repair(vm);
        assertThat(vm.calls).containsExactly(calls);
        assertThat(repair.state()).as(repair.note()).isEqualTo(state);
        assertThat(repair.note()).contains(note);
        assertThat(vm.harm).isEmpty();
    }

    void expectMended(Vm vm, Mishap mishap) throws Exception {
        expect(vm, RepairRecord.State.VERIFIED, "the server is", mishap.calls().toArray(Act[]::new));
        mishap.assertMended(vm);
    }

    @Override
    public Optional<List<Finding>> openFindings() {
        return findingsRead ? Optional.of(List.copyOf(open)) : Optional.empty();
    }

    @Override
    public Optional<Layer> layer(String id) {
        return Optional.empty();
    }

    @Override
    public FakeCasts casts() {
        return casts;
    }

    @Override
    public boolean isWatching() {
        return watching;
    }

    @Override
    public Optional<String> halt() {
        return halt;
    }

    @Override
    public void close() {
        journals.forEach(ZooKeeperJournal::close);
    }
}
