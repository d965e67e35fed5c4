package org.tiercel.spy.link;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;
import org.tiercel.core.spy.Report;

/** The spy's line to Kafka. It gets a pass, keeps one warm producer, and replaces either when it has stopped working. */
public final class Uplink implements Sender, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Uplink.class);
    private static final Duration WHILE_AWAY = Duration.ofMillis(500);

    /** Beyond the producer's own timeouts, so only a producer whose thread has died takes this long. */
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    private static final Duration REPEAT_COMPLAINT = Duration.ofMinutes(1);

    /** On a busy host, the first handshake may outlast a send. */
    private static final Duration COLD_START = Duration.ofSeconds(5);

    private static final class Line {
        final Pass pass;
        final Producer<String, byte[]> producer;
        volatile boolean broken;

        Line(Pass pass, Producer<String, byte[]> producer) {
            this.pass = pass;
            this.producer = producer;
        }
    }

    private final PassSource source;
    private final Clients clients;
    private final Semaphore trouble = new Semaphore(1);
    private final Map<String, Long> complaints = new HashMap<>();
    private final long began = System.nanoTime();
    private final Worker keeper;
    private volatile @Nullable Line line;
    private volatile @Nullable InetAddress localAddress;
    private volatile boolean away = true;

    public Uplink(PassSource source, Clients clients) {
        this.source = source;
        this.clients = clients;
        keeper = Worker.start("uplink", WHILE_AWAY, this::keep);
    }

    /** The same object for as long as its contents stay the same. */
    public Optional<Pass> pass() {
        return Optional.ofNullable(line).map(current -> current.pass);
    }

    /** This host's address on the route to the broker. */
    public Optional<InetAddress> localAddress() {
        return Optional.ofNullable(localAddress);
    }

    @Override
    public void send(Supplier<Report> report) throws IOException, InterruptedException {
        Line current = line;
        if (current == null) {
            throw new IOException("the spy has no pass yet");
        }
        Pass pass = current.pass;
        String topic = pass.kafka().name(Topic.REPORTS);
        try {
            current.producer.partitionsFor(topic); // Whatever waiting there is comes before the report is made.
            var record =
                    new ProducerRecord<>(topic, 0, pass.key().host(), pass.key().seal(report.get()));
            current.producer.send(record).get(DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptException e) {
            Thread.interrupted();
            throw new InterruptedException();
        } catch (ExecutionException e) {
            throw failed(current, requireNonNullElse(e.getCause(), e));
        } catch (KafkaException | IllegalStateException | TimeoutException e) {
            throw failed(current, e);
        }
        if (away) {
            recovered(pass);
        }
    }

    private IOException failed(Line used, Throwable cause) {
        if (used == line) {
            boolean passing = cause instanceof RetriableException;
            used.broken |= !passing;
            away = true;
            trouble.release();
            String kafka = "Kafka at " + Words.printable(used.pass.kafka().bootstrapServers());
            LOG.debug("{}: {}", kafka, Words.cause(cause));
            if (!passing) {
                complain(kafka + " takes no reports: " + Words.cause(cause));
            } else if (System.nanoTime() - began > COLD_START.toNanos()) {
                complain(kafka + " does not answer");
            }
        }
        return new IOException(Words.cause(cause), cause);
    }

    private void keep() throws InterruptedException {
        if (!trouble.tryAcquire(1, TimeUnit.MINUTES) && !away) {
            pass().ifPresent(this::findLocalAddress);
            return;
        }
        trouble.drainPermits();
        Line old = line;
        Pass pass = freshPass(old == null ? null : old.pass);
        if (pass != null) {
            findLocalAddress(pass);
            if (old == null || old.broken || !same(old.pass, pass)) {
                replace(old, pass);
            }
        }
        if (away) {
            trouble.release();
        }
    }

    private @Nullable Pass freshPass(@Nullable Pass known) throws InterruptedException {
        try {
            Pass fresh = source.get();
            return known != null && same(known, fresh) ? known : fresh;
        } catch (IOException | BadInput e) {
            if (away) {
                complain(Words.printable(String.valueOf(e.getMessage())));
            }
            return known;
        }
    }

    private static boolean same(Pass one, Pass other) {
        return one.kafka().equals(other.kafka())
                && Objects.equals(one.certificate(), other.certificate())
                && Arrays.equals(one.key().secret(), other.key().secret());
    }

    private void replace(@Nullable Line old, Pass pass) {
        try {
            line = new Line(pass, clients.producer(pass));
        } catch (KafkaException e) {
            complain("Kafka at %s cannot be used: %s"
                    .formatted(Words.printable(pass.kafka().bootstrapServers()), Words.cause(e)));
            return;
        }
        if (old != null) {
            old.producer.close(Duration.ZERO);
        }
    }

    /** Connecting a datagram socket sends nothing: it only asks the kernel for a route. */
    private void findLocalAddress(Pass pass) {
        for (String server : pass.kafka().bootstrapServers().split(",", -1)) {
            try (var socket = new DatagramSocket()) {
                socket.connect(new InetSocketAddress(Utils.getHost(server.strip()), Utils.getPort(server.strip())));
                if (!socket.getLocalAddress().isAnyLocalAddress()) {
                    localAddress = socket.getLocalAddress();
                    return;
                }
            } catch (IOException | RuntimeException e) {
                LOG.debug("No route to {}: {}", Words.printable(server), Words.cause(e));
            }
        }
    }

    private synchronized void complain(String text) {
        long now = System.nanoTime();
        complaints.values().removeIf(at -> now - at > REPEAT_COMPLAINT.toNanos());
        if (complaints.size() < 8 && complaints.putIfAbsent(text, now) == null) {
            LOG.warn("{}. The spy goes on watching, and will try again.", text.replaceFirst("\\.$", ""));
        }
    }

    private synchronized void recovered(Pass pass) {
        if (!complaints.isEmpty()) {
            LOG.info("Kafka at {} takes reports", Words.printable(pass.kafka().bootstrapServers()));
        }
        complaints.clear();
        away = false;
    }

    @Override
    public void close() {
        keeper.close();
        Line last = line;
        line = null;
        if (last != null) {
            last.producer.close(Duration.ZERO);
        }
    }
}
