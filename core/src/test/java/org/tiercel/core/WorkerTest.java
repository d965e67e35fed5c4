package org.tiercel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class WorkerTest {
    @Test
    void outlivesFailuresAndLogsARepeatedOneOnce() {
        var log = Logger.getLogger(Worker.class.getName());
        var lines = new CopyOnWriteArrayList<String>();
        log.setFilter(record -> !lines.add(record.getMessage()));
        var runs = new AtomicInteger();
        var worker = Worker.start("job", Duration.ofMillis(1), () -> {
            if (runs.incrementAndGet() <= 2) {
                throw new IllegalStateException("broken");
            }
        });
        try (worker) {
            await().until(() -> runs.get() > 4);
        } finally {
            log.setFilter(null);
        }

        assertThat(lines).singleElement().asString().contains("job failed", "broken");
    }

    @Test
    void closingEndsAJobThatWaits() {
        var thread = new AtomicReference<Thread>();
        var worker = Worker.start("job", Duration.ofDays(1), () -> {
            thread.set(Thread.currentThread());
            new CountDownLatch(1).await();
        });
        await().until(() -> thread.get() != null);

        worker.close();

        assertThat(thread.get().isAlive()).isFalse();
    }
}
