package org.tiercel.alerts;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.tiercel.core.Worker;

/** One target's consumer, and the place where its news begins. */
final class Subscription implements Worker.Job {
    interface Reader {
        /**
         * Ends only by failing or being interrupted. Run again, it goes on from the stored offsets.
         *
         * @param endsAtStart where the history ends, should this target be new
         */
        void follow(Consumer<String, byte[]> consumer, Map<TopicPartition, Long> endsAtStart)
                throws InterruptedException;
    }

    private final Supplier<Consumer<String, byte[]>> consumers;
    private final Reader reader;
    private final CountDownLatch marked = new CountDownLatch(1);
    private Map<TopicPartition, Long> endsAtStart = Map.of();

    Subscription(Supplier<Consumer<String, byte[]>> consumers, Reader reader) {
        this.consumers = consumers;
        this.reader = reader;
    }

    /** Waits until it knows where the topics end: whatever is published from then on is news. */
    boolean awaitMark(Duration patience) throws InterruptedException {
        return marked.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void run() throws InterruptedException {
        var consumer = consumers.get();
        try {
            if (endsAtStart.isEmpty()) {
                endsAtStart = consumer.endOffsets(consumer.assignment());
                marked.countDown();
            }
            reader.follow(consumer, endsAtStart);
        } finally {
            Thread.interrupted(); // A consumer does not close on an interrupted thread.
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
