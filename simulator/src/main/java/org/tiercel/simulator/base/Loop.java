package org.tiercel.simulator.base;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Daemons;

/** The one thread that owns all of a simulated cloud's state. Tasks that are due together run in the order given. */
public final class Loop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, Daemons.named("simulator"));

    /** Does nothing once the loop is closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failure.
    public void after(Duration delay, Runnable task) {
        try {
            executor.schedule(() -> runAndLog(task), delay.toNanos(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException e) {
            LOG.trace("The simulator is closed", e);
        }
    }

    /**
     * For other threads: runs the task on the loop and waits for it. What the task throws is thrown here.
     *
     * @throws IllegalStateException if the loop is closed
     */
    public <T> T call(Supplier<T> task) {
        try {
            Callable<T> callable = task::get;
            return executor.submit(callable).get(DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (RejectedExecutionException | CancellationException e) {
            throw new IllegalStateException("the simulated cloud is closed");
        } catch (TimeoutException e) {
            throw new IllegalStateException("the simulated cloud does not answer", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while waiting for the simulated cloud", e);
        }
    }

    /** Like {@link #call}, for a task with no result. */
    public void run(Runnable task) {
        call(() -> {
            task.run();
            return true;
        });
    }

    private static void runAndLog(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            LOG.error("A step of the simulated cloud failed", e);
        }
    }

    @Override
    public void close() {
        for (Runnable unstarted : executor.shutdownNow()) {
            ((Future<?>) unstarted).cancel(false);
        }
    }
}
