package org.tiercel.spy.link;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;

/** Reads the topic of orders from its end, and hands on those that are addressed to this host. */
public final class Downlink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Downlink.class);
    private static final Duration POLL = Duration.ofSeconds(5);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

    /** Called on one thread. */
    public interface Listener {
        void receive(HostKey key, byte[] sealed);

        /** At least every few seconds. */
        void tick();
    }

    private record Reading(Pass pass, Runnable wake) {}

    private final Supplier<Optional<Pass>> passes;
    private final Clients clients;
    private final Listener listener;
    private final CountDownLatch listening = new CountDownLatch(1);
    private final Worker worker;
    private volatile @Nullable Reading reading;

    /** Where a new consumer goes on from, so long as the key is the same. */
    private OptionalLong position = OptionalLong.empty();

    private byte[] secret = new byte[0];
    private String lastFailure = "";

    public Downlink(Supplier<Optional<Pass>> passes, Clients clients, Listener listener) {
        this.passes = passes;
        this.clients = clients;
        this.listener = listener;
        worker = Worker.start("orders", Duration.ofMillis(100), this::follow);
    }

    /** Whether it has found the topic's end, so that no later order can be missed. */
    public boolean awaitListening(Duration patience) throws InterruptedException {
        return listening.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Ends the wait on a consumer whose pass has been replaced. For any thread. */
    public void checkPass() {
        Reading now = reading;
        if (now != null && !isCurrent(now.pass())) {
            now.wake().run();
        }
    }

    private boolean isCurrent(Pass pass) {
        return passes.get().filter(pass::equals).isPresent();
    }

    private void follow() throws InterruptedException {
        listener.tick();
        Optional<Pass> pass = passes.get();
        try {
            if (pass.isPresent()) {
                follow(pass.get());
            }
        } catch (InterruptException | WakeupException e) {
            LOG.trace("The reader of orders was interrupted");
        } catch (KafkaException e) {
            if (!Words.cause(e).equals(lastFailure)) {
                LOG.warn("Orders cannot be read: {}", Words.cause(e));
            }
            lastFailure = Words.cause(e);
            Thread.sleep(AFTER_FAILURE.toMillis());
        }
    }

    private void follow(Pass pass) {
        if (!Arrays.equals(secret, pass.key().secret())) {
            secret = pass.key().secret();
            position = OptionalLong.empty();
        }
        var partition = pass.kafka().partition(Topic.ORDERS);
        var consumer = clients.consumer(pass);
        try {
            reading = new Reading(pass, consumer::wakeup);
            consumer.assign(List.of(partition));
            position.ifPresentOrElse(
                    offset -> consumer.seek(partition, offset), () -> consumer.seekToEnd(List.of(partition)));
            while (isCurrent(pass)) {
                listener.tick();
                try {
                    position = OptionalLong.of(consumer.position(partition, POLL));
                } catch (TimeoutException e) {
                    continue;
                }
                listening.countDown();
                for (var record : consumer.poll(POLL)) {
                    position = OptionalLong.of(record.offset() + 1);
                    if (pass.key().host().equals(record.key())) {
                        listener.receive(pass.key(), requireNonNullElse(record.value(), new byte[0]));
                    }
                }
            }
        } finally {
            reading = null;
            Thread.interrupted(); // A consumer does not close on an interrupted thread.
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    @Override
    public void close() {
        worker.close();
    }
}
