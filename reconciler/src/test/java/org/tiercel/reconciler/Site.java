package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Layer;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.Call;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Spies;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;
import org.tiercel.core.stack.Stacks;

/** The repairs of one host and its services, all in memory and on one thread, with a clock that the test moves. */
final class Site implements Situation, Spies {
    static final Duration AGENT_TIMEOUT = Duration.ofSeconds(30);
    static final String HOST = FakeHost.NAME;
    static final String COMPUTE = ServiceId.COMPUTE;

    /** Ends the leader where it stands. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1L;
    }

    Instant now = Instant.parse("2026-01-01T10:00:00Z");
    final FakeHost host = new FakeHost(() -> now, this::pass);
    final FakeStock stock = new FakeStock(() -> now);
    final Map<String, Set<String>> guests = new HashMap<>();
    final MemoryJournal journal = new MemoryJournal();
    final Steering desk = new Desk(journal, () -> now);
    final List<Finding> open = new ArrayList<>();
    final List<Silence> silences = new ArrayList<>();
    final List<Event.Fenced> told = new ArrayList<>();
    final List<String> orders = new ArrayList<>();
    final Map<RepairKind, RepairMode> modes = new EnumMap<>(RepairKind.class);
    final List<String> sharedStorage = new ArrayList<>();
    final Map<String, FenceDevice> fences =
            new HashMap<>(Map.of(HOST, new FenceDevice("fence_x", Map.of("password", "hunter2"), AGENT_TIMEOUT)));

    boolean knowsGuests = true;
    int guestCount;
    Instant listeningSince = Instant.EPOCH;
    Stacks stacks;
    Casts casts = Casts.NONE;
    boolean watching = true;
    boolean heard = true;
    boolean kafka = true;
    int perMinute = 10;
    int evacuations = 8;
    List<String> guestIds;
    Outcome.Result spyAnswers = Outcome.Result.DONE;
    Executor executor = Runnable::run;
    Watched watched = new Watched(COMPUTE, "p-0", Condition.RUNNING, "", true);

    private final Map<String, Layer> layers = new HashMap<>();
    private Recoverer recoverer;
    private Recoverer mender;
    private Leader pruner;
    private int serial;

    Site() {
        EnumSet.allOf(RepairKind.class).forEach(kind -> modes.put(kind, RepairMode.AUTO));
        show(Layer.HOST, Layer.State.UP);
        show(COMPUTE, Layer.State.UP);
        takeOver();
    }

    /** A new leader, with the settings as they now stand. */
    void takeOver() {
        String lease = "lease-" + ++serial;
        journal.lease = lease;
        var recovery = new Recovery(
                Duration.ofSeconds(60),
                3,
                Duration.ofHours(1),
                Duration.ofSeconds(10),
                sharedStorage,
                evacuations,
                fences);
        var policy = new Policy(modes, perMinute, Duration.ofMinutes(15), Map.of(), recovery);
        var keeper = new Gatekeeper(journal, () -> Optional.of(lease), () -> silences, this, policy, () -> now);
        pruner = new Leader(journal, keeper, host, this, policy, () -> now);
        mender = Recoverer.ofChores(
                journal,
                keeper,
                new Surroundings(host, host, this, this, recovery, () -> now),
                policy,
                new Recoverer.Means(() -> 7, device -> host, this::publish, job -> executor.execute(job)),
                stock);
        recoverer = new Recoverer(
                journal,
                keeper,
                new Surroundings(host, host, this, this, recovery, () -> now),
                policy,
                new Recoverer.Means(() -> 7, device -> host, this::publish, job -> executor.execute(job)));
    }

    private void publish(List<? extends Event> events) throws IOException {
        if (!kafka) {
            throw new IOException("Kafka is away");
        }
        events.forEach(event -> told.add((Event.Fenced) event));
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    /** A round each second. */
    void run(int seconds) throws Exception {
        for (int second = 0; second < seconds; second++) {
            round();
            pass(Duration.ofSeconds(1));
        }
    }

    void round() throws Exception {
        try {
            recoverer.round();
            mender.round();
        } catch (Crash e) {
            takeOver();
        }
    }

    /** The finding of a volume's request. */
    Finding lost(
            Operation operation, Subject volume, Finding.Reason reason, String owner, Map<String, String> details) {
        return new Found("f-v", reason, volume, "summary", now)
                .ofRequest("req-0", operation, owner, FakeStock.PROJECT)
                .mendedBy(List.of(), Map.copyOf(details));
    }

    void prune() throws Exception {
        journal.entries().forEach(entry -> journal.announced(entry, journal.lease));
        pruner.round();
    }

    /** The leader dies once: with the call journalled and not yet made, or made and not yet journalled as done. */
    void crashAt(Act act, boolean made) {
        var due = new AtomicBoolean(true);
        var stage = made ? Call.Stage.DONE : Call.Stage.SENDING;
        Consumer<Entry> crash = entry -> {
            if (entry.repair().calls().stream().anyMatch(call -> call.act() == act && call.stage() == stage)
                    && due.getAndSet(false)) {
                throw new Crash();
            }
        };
        if (made) {
            journal.beforeWrite = crash;
        } else {
            journal.afterWrite = crash;
        }
    }

    void show(String layer, Layer.State state) {
        String id = Layer.id(layer, HOST);
        layers.put(id, new Layer(id, layer, HOST, state, "", now));
    }

    Finding find(Subject.Type type, String id, Reason reason, Subject... affected) {
        var finding = new Found("f-" + ++serial, reason, new Subject(type, id, id), "summary", now).affecting(affected);
        open.add(finding);
        return finding;
    }

    void process(Condition condition) {
        watched = new Watched(watched.layer(), watched.process(), condition, "detail", watched.restartable());
    }

    void exits(Condition how) {
        process(how);
        show(watched.layer(), Layer.State.DOWN);
        find(Subject.Type.SERVICE, Layer.id(watched.layer(), HOST), Reason.PROCESS_EXITED);
    }

    void wedges(Reason reason, Subject... affected) {
        process(Condition.STALLED);
        show(watched.layer(), Layer.State.SUSPECT);
        find(Subject.Type.SERVICE, Layer.id(watched.layer(), HOST), reason, affected);
    }

    /** A successor runs, and does not answer yet. */
    void succeeds() {
        watched = new Watched(watched.layer(), "p-" + ++serial, Condition.RUNNING, "", watched.restartable());
        open.removeIf(finding -> finding.subject().type() == Subject.Type.SERVICE);
    }

    void comesUp() {
        show(watched.layer(), Layer.State.UP);
    }

    void vanishes() {
        heard = false;
        show(Layer.HOST, Layer.State.SUSPECT);
        show(COMPUTE, Layer.State.SUSPECT);
        find(Subject.Type.HOST, HOST, Reason.HOST_UNREACHABLE);
    }

    void returns() {
        host.powered = true;
        heard = true;
        open.clear();
        show(Layer.HOST, Layer.State.UP);
        comesUp();
    }

    void silence(String layer, Duration length) {
        silences.add(new Silence("s-1", HOST, layer, "maintenance", now, now.plus(length)));
    }

    List<RepairRecord> repairs(RepairKind kind) {
        return journal.entries().stream()
                .map(Entry::repair)
                .filter(repair -> repair.kind() == kind)
                .toList();
    }

    RepairRecord last(RepairKind kind) {
        var repairs = repairs(kind);
        assertThat(repairs).as("repairs of the kind " + kind).isNotEmpty();
        return repairs.get(repairs.size() - 1);
    }

    void approve(RepairKind kind) throws Exception {
        desk.approve(last(kind).id(), null);
    }

    void expect(RepairKind kind, State state, String note) {
        RepairRecord repair = last(kind);
        assertThat(repair.state()).as(repair.note()).isEqualTo(state);
        assertThat(repair.note()).contains(note);
        assertThat(host.harm).isEmpty();
    }

    @Override
    public Optional<List<Finding>> openFindings() {
        return Optional.of(List.copyOf(open));
    }

    @Override
    public boolean isWatching() {
        return watching && kafka;
    }

    @Override
    public Optional<Layer> layer(String id) {
        return Optional.ofNullable(layers.get(id));
    }

    @Override
    public Optional<Report.Beat> heard(String name) {
        return Optional.of(new Report.Beat(
                        HOST, "run", 0, 1000, 7, List.of(), "log", 0, List.of(watched), guestCount, guestIds))
                .filter(beat -> heard && name.equals(HOST));
    }

    @Override
    public Duration listenedFor() {
        return Duration.between(listeningSince, now);
    }

    @Override
    public CompletableFuture<Outcome> restart(String name, String layer, String process, long epoch) {
        orders.add(String.join(" ", name, layer, process, Long.toString(epoch)));
        if (spyAnswers == Outcome.Result.DONE) {
            succeeds();
        }
        return CompletableFuture.completedFuture(new Outcome(spyAnswers, "the spy's words"));
    }

    @Override
    public Map<String, Set<String>> guests() {
        return heard ? Map.copyOf(guests) : Map.of();
    }

    @Override
    public boolean knowsGuests() {
        return knowsGuests;
    }

    @Override
    public CompletableFuture<Outcome> endGuest(String name, String serverId, long epoch) {
        orders.add(String.join(" ", name, "end", serverId, Long.toString(epoch)));
        if (spyAnswers == Outcome.Result.DONE) {
            guests.put(name, Set.of());
        }
        return CompletableFuture.completedFuture(new Outcome(spyAnswers, "the spy's words"));
    }

    @Override
    public Casts casts() {
        return casts;
    }

    @Override
    public Optional<Stacks> stacks() {
        return Optional.ofNullable(stacks);
    }
}
