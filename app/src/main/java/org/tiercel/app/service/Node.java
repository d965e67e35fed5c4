package org.tiercel.app.service;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.app.cluster.Cluster;
import org.tiercel.app.cluster.FormatRegister;
import org.tiercel.app.cluster.KeyRegister;
import org.tiercel.app.cluster.Presence;
import org.tiercel.app.cluster.Roll;
import org.tiercel.app.cluster.Seat;
import org.tiercel.app.cluster.SharedKeys;
import org.tiercel.bus.Wire;
import org.tiercel.core.BadInput;
import org.tiercel.core.Member;
import org.tiercel.core.Member.Role;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;
import org.tiercel.ingest.Obituaries;
import org.tiercel.reconciler.Reconciler;
import org.tiercel.spy.watch.OwnProcess;
import org.tiercel.streams.StreamsApp;

/** This process as a member of its cluster: starts what its roles call for, and says how it and the others stand. */
final class Node {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final Duration LAG = Duration.ofSeconds(5);

    private final Seat seat;
    private final Stores stores;
    private final Reconciler reconciler;
    private final Duty duty;
    private final Instant startedAt;
    private final Roll roll;
    private final boolean alone;
    private final String process = OwnProcess.name().orElse(UUID.randomUUID().toString());
    private volatile Supplier<List<String>> obstacles = () -> List.of("starting");
    private volatile Supplier<Map<String, String>> keys = Map::of;
    private volatile @Nullable StreamsApp streams;
    private volatile Optional<String> wrongKeys = Optional.empty();
    private boolean keysCompared;

    /** @param alone whether it embeds Kafka or ZooKeeper, which no other member could reach */
    Node(Seat seat, boolean alone, Stores stores, Reconciler reconciler, Duty duty, Instant startedAt) {
        this.seat = seat;
        this.alone = alone;
        this.stores = stores;
        this.reconciler = reconciler;
        this.duty = duty;
        this.startedAt = startedAt;
        roll = new Roll(reconciler.zookeeper());
        if (alone) {
            reconciler.stand(process); // Repairs that have begun need no Kafka.
        }
    }

    /** Call it once the topics and the keys exist. */
    void join(Watch.Means means, int replicas, Parts parts) throws IOException {
        if (alone) {
            parts.add(duty).always(means);
        } else {
            keys = new SharedKeys(means.wiring().settings().dataDir())::fingerprints;
            parts.add(roll).join(this::presence);
        }
        if (seat.has(Role.DETECT)) {
            streams = parts.add(new StreamsApp(
                    stores.kafka(),
                    means.wiring().limits(),
                    stores.data().resolve("streams"),
                    stores.node(),
                    replicas,
                    !alone));
        }
        if (!alone && seat.has(Role.LEAD)) {
            parts.add(duty).whileLeading(means, reconciler, this::rivalry);
            parts.add(new Obituaries(
                    stores.kafka(),
                    stores.trust(),
                    () -> reconciler.isLeader() ? Map.of() : rivals(),
                    reconciler::strikeOff));
            parts.add(Worker.start("comparing the keys", Duration.ofMillis(250), this::standIfTheKeysAgree));
        }
        parts.add(reconciler::resign);
    }

    /** Call it before anything is stored. A lone one has its data folder's word instead. */
    void requireFormat() throws BadInput, InterruptedException {
        while (!alone) {
            Optional<String> objection;
            try {
                objection = FormatRegister.objection(reconciler.zookeeper(), Wire.FORMAT);
            } catch (InterruptedException e) {
                throw e;
            } catch (Exception e) {
                waitsFor(() -> List.of("ZooKeeper at " + stores.zookeeper().connectString() + ": " + Words.cause(e)));
                Thread.sleep(1000);
                continue;
            }
            if (objection.isPresent()) {
                throw new BadInput(objection.get());
            }
            return;
        }
    }

    private void standIfTheKeysAgree() throws Exception {
        if (keysCompared || !reconciler.isConnected()) {
            return;
        }
        wrongKeys = KeyRegister.objection(reconciler.zookeeper(), keys.get(), seat.bringsNewKeys());
        keysCompared = true;
        wrongKeys.ifPresentOrElse(why -> LOG.error("Waits for {}", why), () -> reconciler.stand(process));
    }

    private Duty.Rivalry rivalry() {
        var rivals = roll.others().stream()
                .map(Presence::member)
                .filter(other ->
                        other.roles().contains(Role.LEAD) && !other.node().equals(name()))
                .toList();
        if (rivals.isEmpty()) {
            return Duty.Rivalry.NONE;
        }
        return !obstacles.get().isEmpty()
                        && rivals.stream().anyMatch(rival -> rival.waitingFor().isEmpty())
                ? Duty.Rivalry.FITTER
                : Duty.Rivalry.EQUAL;
    }

    /** Beside those of its roles. */
    void waitsFor(Supplier<List<String>> more) {
        obstacles = more;
    }

    String name() {
        return stores.node();
    }

    boolean leads() {
        return reconciler.isLeader();
    }

    List<Member> members() {
        return cluster().members();
    }

    List<String> waitingFor() {
        return alone ? ownObstacles() : cluster().waitingFor(Instant.now());
    }

    Instant detectedUpTo() {
        return Stream.concat(Stream.of(ownProgress()), roll.others().stream().map(Presence::detectedUpTo))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private Instant ownProgress() {
        var running = streams;
        return running == null ? Instant.EPOCH : running.lastTick();
    }

    private Map<String, Set<String>> rivals() {
        return Cluster.rivals(roll.others());
    }

    private Cluster cluster() {
        return new Cluster(presence(), roll.others());
    }

    private Presence presence() {
        var running = streams;
        var member = new Member(
                name(),
                seat.host(),
                seat.roles(),
                Service.version(),
                startedAt,
                reconciler.epoch(),
                running != null && running.isDetecting(),
                ownObstacles());
        return new Presence(member, process, ownProgress(), keys.get());
    }

    private List<String> ownObstacles() {
        var reasons = new ArrayList<String>();
        var watch = duty.watch();
        if (watch.isPresent()) {
            reasons.addAll(watch.get().obstacles());
            detection(watch.get().startedAt()).ifPresent(reasons::add);
        } else if (alone || reconciler.isLeader()) {
            reasons.add(alone ? "starting" : "taking over");
        }
        wrongKeys.ifPresent(reasons::add);
        reasons.addAll(obstacles.get());
        return reasons.stream().distinct().toList();
    }

    /** Only the leader can judge it, since the ticks are by its clock. */
    private Optional<String> detection(Instant watchedSince) {
        Instant detected = detectedUpTo();
        if (detected.isBefore(watchedSince)) {
            boolean anyone = seat.has(Role.DETECT)
                    || roll.others().stream()
                            .anyMatch(other -> other.member().roles().contains(Role.DETECT));
            return Optional.of(anyone ? "detection: starting" : "detection: no member has the role detect");
        }
        Duration lag = Duration.between(detected, Instant.now());
        return lag.compareTo(LAG) > 0 ? Optional.of("detection: " + Words.of(lag) + " behind") : Optional.empty();
    }
}
