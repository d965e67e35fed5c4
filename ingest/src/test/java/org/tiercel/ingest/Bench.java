package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.tiercel.oslo.Broker;
import org.tiercel.simulator.base.Loop;
import org.tiercel.simulator.broker.Bounds;
import org.tiercel.simulator.broker.MemoryBroker;
import org.tiercel.simulator.broker.Router;

/** A bus with scripted services on it. It notes each call of its sessions, and can refuse some. */
final class Bench implements Broker, AutoCloseable {
    static final BusOptions OPTIONS =
            new BusOptions("nova", "tiercel", false, false, Duration.ofMillis(100), 100, "openstack");
    private static final Duration LIFE = Duration.ofMinutes(5);

    /** A method's name and its first argument, such as {@code consume tiercel.tap}. */
    final List<String> calls = new CopyOnWriteArrayList<>();

    volatile Predicate<String> refuses = call -> false;

    /** Each look at such a queue shows nothing, as at a quorum queue with no leader. */
    volatile Predicate<String> leaderless = queue -> false;

    private final String name;
    private final Loop loop = new Loop();
    private final Router router = new Router(InstantSource.system());
    private final MemoryBroker broker = new MemoryBroker(loop, router, Bounds.TIERCELS);

    Bench(String name) {
        this.name = name;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Session open() throws IOException {
        note("open");
        Session session = broker.open();
        return (Session) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Session.class}, (proxy, method, args) -> {
                    if (method.isDefault()) {
                        return InvocationHandler.invokeDefault(proxy, method, args);
                    }
                    note(method.getName() + (args == null ? "" : " " + args[0]));
                    if (method.getName().equals("look") && leaderless.test((String) args[0])) {
                        return Optional.of(new QueueState(0, 0));
                    }
                    try {
                        return method.invoke(session, args);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private void note(String call) throws IOException {
        if (!call.startsWith("poll") && !call.equals("acknowledge")) {
            calls.add(call);
        }
        if (refuses.test(call)) {
            throw new IOException("refused: " + call);
        }
    }

    long count(String prefix) {
        return calls.stream().filter(call -> call.startsWith(prefix)).count();
    }

    void queue(String queue) {
        loop.run(() -> {
            router.declare(queue, Bounds.NONE);
            router.bind(queue, queue);
        });
    }

    void unbind(String queue, String key) {
        loop.run(() -> router.unbind(queue, key));
    }

    /** A consumer that holds what it gets, as a frozen service does. */
    void silent(String queue) {
        queue(queue);
        loop.run(() -> router.subscribe(queue, 1000, (from, delivery) -> {}));
    }

    void answering(String queue) {
        queue(queue);
        loop.run(() -> router.subscribe(
                queue,
                1000,
                (from, delivery) -> loop.after(Duration.ZERO, () -> {
                    from.acknowledgeOldest();
                    // A call carries the id that its reply must carry.
                    router.publish("", BusOptions.REPLY_QUEUE, delivery.body(), LIFE);
                })));
    }

    void send(String key, String body) {
        loop.run(() -> router.publish("nova", key, body.getBytes(UTF_8), LIFE));
    }

    QueueState state(String queue) {
        return loop.call(() -> router.look(queue)).orElseThrow();
    }

    void cut() {
        broker.cutConnections();
    }

    static String notice(String server) {
        return """
                {"event_type": "instance.power_off.start", "payload": {"uuid": "%s"}}""".formatted(server);
    }

    static String cast(String server) {
        return """
                {"method": "stop_instance", "args": {"instance": {"uuid": "%s"}}}""".formatted(server);
    }

    @Override
    public void close() {
        loop.close();
    }
}
