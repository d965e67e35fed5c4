package org.tiercel.app.service;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.tiercel.app.settings.Settings;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Topic;
import org.tiercel.core.Daemons;
import org.tiercel.core.Worker;
import org.tiercel.core.stack.Stacks;
import org.tiercel.core.stack.Topology;
import org.tiercel.openstack.OpenStack;
import org.tiercel.reconciler.Reconciler;
import org.tiercel.reconciler.Situation;
import org.tiercel.stacks.Relay;
import org.tiercel.stacks.StackService;
import org.tiercel.stacks.TopologyLog;
import org.tiercel.stacks.Vault;
import org.tiercel.web.GuestGateway;

/** Starts the stacks' orchestrator and the guests' gateway. */
final class RunningStacks {
    private static final int STEPS_AT_ONCE = 16;
    private static final int CALLS_AT_ONCE = 8;
    private static final Duration ROUND = Duration.ofMillis(250);

    private RunningStacks() {}

    static Stacks start(
            Settings.Stacks settings,
            OpenStack cloud,
            Stores stores,
            Reconciler reconciler,
            Situation situation,
            boolean alone,
            Parts parts)
            throws IOException {
        cloud.changeOnlyWhile(reconciler::isLeader);
        var vault = Vault.open(stores.data().resolve("stack-key"));
        var log = new TopologyLog(vault, stores.publisher().to(Topic.TOPOLOGIES, Topology::stack));
        var follower =
                parts.add(new Follower(stores.kafka(), Topic.TOPOLOGIES, Follower.From.BEGINNING, (name, record) -> {
                    if (record != null) {
                        log.accept(record);
                    }
                }));
        ExecutorService steps = Executors.newFixedThreadPool(STEPS_AT_ONCE, Daemons.named("stack step"));
        parts.add(steps::shutdownNow);
        var stacks = new StackService(new StackService.Means(
                cloud.plainCalls(),
                reconciler.zookeeper(),
                vault,
                log,
                stores.publisher().to(Topic.FINDINGS, change -> change.finding().id()),
                () -> follower.hasReadAll() ? situation.openFindings() : Optional.empty(),
                reconciler::epoch,
                settings.url(),
                steps,
                Clock.tickMillis(ZoneOffset.UTC)));
        parts.add(Worker.start("building stacks", ROUND, stacks::round));
        if (settings.listen() != null) {
            parts.add(GuestGateway.start(settings.listen(), settings.tls(), GuestGateway.HOLD, stacks.guests()));
        }
        if (alone) {
            return stacks;
        }
        var relay = new Relay(stacks, reconciler::isLeader, reconciler.zookeeper(), vault);
        ExecutorService calls = Executors.newFixedThreadPool(CALLS_AT_ONCE, Daemons.named("stack call"));
        parts.add(calls::shutdownNow);
        parts.add(Worker.start("answering other members", Duration.ZERO, () -> relay.serve(calls)));
        return relay;
    }
}
