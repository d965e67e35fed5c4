package org.tiercel.trials.scale;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.app.service.Observer;
import org.tiercel.app.service.Parts;
import org.tiercel.app.service.Service;
import org.tiercel.app.settings.DemoSettings;
import org.tiercel.core.Worker;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.oslo.Broker;
import org.tiercel.simulator.SimulatedCloud;
import org.tiercel.simulator.nova.Tuning;

/** The whole service with its default settings, on a simulated cloud that has spies and users. */
final class Stage implements AutoCloseable {
    private static final int SERVERS_PER_HOST = 50;

    /** The lab's Nova takes about four times as long. */
    private static final Duration TO_LIST_A_SERVER = Duration.ofMillis(1);

    private static final int MOST_WAITS = 40;

    /** That make one request a second. */
    private static final int HOSTS_PER_REQUEST = 5000;

    // The bus URL is never opened: the simulator brings its own broker.
    private static final String SETTINGS = """
            bus: {urls: ["rabbit://127.0.0.1/"]}
            data-dir: '%s'
            """;

    final int hosts;
    final Path data;
    final SimulatedCloud cloud;
    final Users users;
    final LongAdder pings = new LongAdder();
    Spies spies;
    Judge judge;

    private final Parts around = new Parts();
    private final Parts tiercel = new Parts();

    private final String kafka;

    /** @param kafkaApart whether Kafka outlives a stop of Tiercel, and gathers what the spies send meanwhile */
    Stage(Path folder, int hosts, boolean kafkaApart) throws Exception {
        this.hosts = hosts;
        kafka = kafkaApart
                ? "kafka: {bootstrap-servers: '%s'}"
                        .formatted(around.add(EmbeddedKafka.start(folder.resolve("kafka")))
                                .bootstrapServers())
                : "";
        data = folder.resolve("data");
        cloud = around.add(SimulatedCloud.start(1, hosts));
        spreadReports();
        cloud.populate(SERVERS_PER_HOST);
        cloud.slowListings(TO_LIST_A_SERVER);
        users = new Users(cloud, hosts);
    }

    /** Computes that start together would report to the conductor together. */
    private void spreadReports() throws InterruptedException {
        long began = System.nanoTime();
        for (int number = 1; number <= hosts; number++) {
            sleepUntil(began + Tuning.NOVA.reportInterval().toNanos() * number / hosts);
            cloud.kill("compute-" + number);
            cloud.startService("compute-" + number);
        }
    }

    /** @return the seconds until it is watching, and has seen every host */
    double start() throws Exception {
        return start(hosts);
    }

    /** @param busyAs the users make as many requests as those of so many hosts */
    double start(int busyAs) throws Exception {
        long began = System.nanoTime();
        var settings = DemoSettings.read(SETTINGS.formatted(data.toString().replace("'", "''")) + kafka, null, 0);
        var login = CloudConfig.load(null, cloud.environment());
        var service =
                Service.start(settings, login, List.of(countingPings(cloud.broker())), new Observer() {}, tiercel);
        if (spies == null) {
            spies = around.add(new Spies(cloud, hosts, service.spyDoor()));
            judge = around.add(new Judge(spies.kafka));
            around.add(Worker.start(
                    "simulated users", Duration.ofSeconds(HOSTS_PER_REQUEST).dividedBy(busyAs), users::act));
        }
        for (int waits = 1;
                !await(() -> service.isWatching() && judge.hostsSeenUp() == hosts, Duration.ofSeconds(15));
                waits++) {
            System.err.printf(
                    "Tiercel has seen %d hosts, and waits for: %s%n",
                    judge.hostsSeenUp(), service.status().waitingFor());
            if (waits == MOST_WAITS) {
                throw new IllegalStateException("Tiercel has not caught up");
            }
        }
        return (System.nanoTime() - began) / 1e9;
    }

    /** With what it embeds. The cloud goes on. */
    void stop() {
        tiercel.close();
    }

    /** @param due by {@code nanoTime}; any time that has passed since counts as Tiercel's */
    void crash(String host, long due) {
        long late = System.nanoTime() - due;
        cloud.kill(host);
        judge.crashed(host, System.nanoTime() - late);
        spies.of(host).computeCrashed();
        spies.deliver(spies.of(host));
    }

    void mend(String host) {
        judge.mended(host);
        spies.of(host).computeStarted();
        spies.deliver(spies.of(host));
        cloud.startService(host);
    }

    /** Mends the computes, and waits for the end of their findings. */
    void settle(Iterable<String> dead) throws InterruptedException {
        dead.forEach(this::mend);
        var unused = await(() -> judge.unresolved() == 0, Duration.ofSeconds(30));
    }

    static void sleepUntil(long nanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(nanos - System.nanoTime());
    }

    static boolean await(BooleanSupplier condition, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Thread.sleep(50);
        }
        return true;
    }

    /** With repairs only proposed, Tiercel publishes nothing else. */
    private Broker countingPings(Broker broker) {
        return new Broker() {
            @Override
            public String name() {
                return broker.name();
            }

            @Override
            public Session open() throws IOException {
                Session session = broker.open();
                return (Session) Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Session.class}, (proxy, method, arguments) -> {
                            pings.add(method.getName().equals("publish") ? 1 : 0);
                            try {
                                return method.invoke(session, arguments);
                            } catch (InvocationTargetException e) {
                                throw e.getCause();
                            }
                        });
            }
        };
    }

    @Override
    public void close() {
        tiercel.close();
        around.close();
    }
}
