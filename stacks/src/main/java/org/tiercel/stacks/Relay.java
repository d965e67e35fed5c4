package org.tiercel.stacks;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;

/**
 * The stacks from any member. Only the leader plans, so that no capacity is counted twice; the others put each call to
 * it through a znode, sealed, which needs no port or certificate between members. The znode's version is the call's
 * state: asked, taken, answered. So a call is carried out at most once.
 */
public final class Relay implements Stacks {
    private static final String CALLS = "/stack-calls";
    private static final int ASKED = 0;
    private static final int TAKEN = 1;
    private static final int ANSWERED = 2;
    private static final Duration TO_TAKE = Duration.ofSeconds(3);
    private static final Duration TO_ANSWER = Duration.ofSeconds(25);

    /** ZooKeeper drops the connection of a client that sends more than 1 MiB. */
    private static final int MOST_BYTES = 900_000;

    private enum Verb {
        PLAN,
        UP,
        DOWN,
        COMPILE,
        LIST,
        SHOW
    }

    private record Call(Verb verb, String name, Source source, Set<String> consent) {
        Call(Verb verb, String name) {
            this(verb, name, new Source("", "", Map.of(), Map.of()), Set.of());
        }
    }

    /** @param text the template, or why it was refused */
    private record Answer(
            List<StackView> stacks, @Nullable StackPlan plan, String text, Refusal.@Nullable Why refused) {
        static Answer of(List<StackView> stacks) {
            return new Answer(stacks, null, "", null);
        }

        static Answer of(Refusal refusal) {
            return new Answer(List.of(), null, String.valueOf(refusal.getMessage()), refusal.why());
        }
    }

    private final Stacks own;
    private final BooleanSupplier leads;
    private final CuratorFramework zookeeper;
    private final Vault vault;
    private final Semaphore asked = new Semaphore(0);
    private final Watcher wake = event -> asked.release();

    public Relay(Stacks own, BooleanSupplier leads, CuratorFramework zookeeper, Vault vault) {
        this.own = own;
        this.leads = leads;
        this.zookeeper = zookeeper;
        this.vault = vault;
    }

    /** The leader's side. Takes the calls that wait, and then waits a moment for more. */
    public void serve(Executor executor) throws Exception {
        if (leads.getAsBoolean() && zookeeper.getZookeeperClient().isConnected()) {
            if (zookeeper.checkExists().usingWatcher(wake).forPath(CALLS) != null) {
                for (String name : zookeeper.getChildren().usingWatcher(wake).forPath(CALLS)) {
                    take(CALLS + "/" + name, executor);
                }
            }
        }
        if (asked.tryAcquire(500, TimeUnit.MILLISECONDS)) {
            asked.drainPermits();
        }
    }

    private void take(String path, Executor executor) throws Exception {
        try {
            var stat = new Stat();
            byte[] sealed = zookeeper.getData().storingStatIn(stat).forPath(path);
            Optional<Call> call = stat.getVersion() == ASKED
                    ? vault.unseal(Call.class, new String(sealed, US_ASCII))
                    : Optional.empty();
            if (call.isPresent()) {
                zookeeper.setData().withVersion(ASKED).forPath(path, new byte[0]);
                executor.execute(() -> reply(path, call.get()));
            }
        } catch (KeeperException.NoNodeException | KeeperException.BadVersionException e) {
            // The caller has given up.
        }
    }

    private void reply(String path, Call call) {
        byte[] sealed;
        try {
            sealed = seal(Answer.class, carryOut(call));
        } catch (Refusal e) {
            sealed = vault.seal(Answer.class, Answer.of(e)).getBytes(US_ASCII);
        }
        try {
            zookeeper.setData().withVersion(TAKEN).forPath(path, sealed);
        } catch (Exception e) {
            // The caller says that the outcome is unknown.
        }
    }

    private Answer carryOut(Call call) throws Refusal {
        String name = call.name();
        return switch (call.verb()) {
            case PLAN -> new Answer(List.of(), own.plan(name, call.source()), "", null);
            case COMPILE -> new Answer(List.of(), null, own.compile(name, call.source()), null);
            case UP -> Answer.of(List.of(own.up(name, call.source(), call.consent())));
            case DOWN -> Answer.of(List.of(own.down(name)));
            case LIST -> Answer.of(own.stacks());
            case SHOW -> Answer.of(own.stack(name).stream().toList());
        };
    }

    private <T> byte[] seal(Class<T> type, T value) throws Refusal {
        byte[] sealed = vault.seal(type, value).getBytes(US_ASCII);
        if (sealed.length > MOST_BYTES) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, "it is too large to pass between members. Ask the leader");
        }
        return sealed;
    }

    private Answer ask(Call call) throws Refusal {
        if (leads.getAsBoolean()) {
            return carryOut(call);
        }
        byte[] sealed = seal(Call.class, call);
        if (!zookeeper.getZookeeperClient().isConnected()) {
            throw new Refusal(
                    Refusal.Why.UNAVAILABLE, "ZooKeeper, through which the leader is asked, cannot be reached");
        }
        Answer answer;
        try {
            answer = exchange(CALLS + "/" + UUID.randomUUID(), sealed);
        } catch (Refusal e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unknown("interrupted");
        } catch (Exception e) {
            throw unknown("ZooKeeper failed: " + Words.cause(e));
        }
        if (answer.refused() != null) {
            throw new Refusal(answer.refused(), answer.text());
        }
        return answer;
    }

    private Answer exchange(String path, byte[] sealed) throws Exception {
        var changed = new Semaphore(0);
        Watcher watcher = event -> changed.release();
        long began = System.nanoTime();
        try {
            zookeeper
                    .create()
                    .creatingParentsIfNeeded()
                    .withMode(CreateMode.EPHEMERAL)
                    .forPath(path, sealed);
            while (true) {
                var stat = new Stat();
                byte[] data = zookeeper
                        .getData()
                        .storingStatIn(stat)
                        .usingWatcher(watcher)
                        .forPath(path);
                if (stat.getVersion() == ANSWERED) {
                    return vault.unseal(Answer.class, new String(data, US_ASCII))
                            .orElseThrow();
                }
                long left = began + (stat.getVersion() == ASKED ? TO_TAKE : TO_ANSWER).toNanos() - System.nanoTime();
                if (!changed.tryAcquire(left, TimeUnit.NANOSECONDS)) {
                    if (stat.getVersion() != ASKED) {
                        throw unknown("the leader took the call, and has not answered");
                    }
                    if (withdraw(path)) {
                        throw new Refusal(
                                Refusal.Why.UNAVAILABLE,
                                "no leader took the call, so nothing was changed. 'tiercel status' shows the members");
                    }
                }
            }
        } finally {
            zookeeper.delete().quietly().guaranteed().inBackground().forPath(path);
        }
    }

    private boolean withdraw(String path) throws Exception {
        try {
            zookeeper.delete().withVersion(ASKED).forPath(path);
            return true;
        } catch (KeeperException.BadVersionException e) {
            return false;
        }
    }

    private static Refusal unknown(String why) {
        return new Refusal(Refusal.Why.UNAVAILABLE, why + ". 'tiercel stack show' says whether it was carried out");
    }

    @Override
    public StackPlan plan(String name, Source source) throws Refusal {
        return requireNonNull(ask(new Call(Verb.PLAN, name, source, Set.of())).plan());
    }

    @Override
    public StackView up(String name, Source source, Set<String> consent) throws Refusal {
        return ask(new Call(Verb.UP, name, source, consent)).stacks().get(0);
    }

    @Override
    public StackView down(String name) throws Refusal {
        return ask(new Call(Verb.DOWN, name)).stacks().get(0);
    }

    @Override
    public String compile(String name, Source source) throws Refusal {
        return ask(new Call(Verb.COMPILE, name, source, Set.of())).text();
    }

    /** A repair, which is for the leader alone to make. */
    @Override
    public StackView restore(String name, int revision) throws Refusal {
        return own.restore(name, revision);
    }

    @Override
    public List<StackView> stacks() throws Refusal {
        return ask(new Call(Verb.LIST, "")).stacks();
    }

    @Override
    public Optional<StackView> stack(String name) throws Refusal {
        return ask(new Call(Verb.SHOW, name)).stacks().stream().findAny();
    }
}
