package org.tiercel.core;

import java.time.Duration;

/** A thread that does one job again and again, and outlives the job's failures. */
public final class Worker implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Worker.class.getName());
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

    @FunctionalInterface
    public interface Job {
        void run() throws Exception;
    }

    private final Thread thread;
    private volatile boolean closed;

    private Worker(String name, Duration pause, Job job) {
        thread = Daemons.thread(name, () -> repeat(name, pause, job));
    }

    /** Runs the job now, and again {@code pause} after each time it returns. Closing interrupts it. */
    public static Worker start(String name, Duration pause, Job job) {
        var worker = new Worker(name, pause, job);
        worker.thread.start();
        return worker;
    }

    private void repeat(String name, Duration pause, Job job) {
        String lastFailure = "";
        while (!closed) {
            Duration rest = pause;
            try {
                job.run();
                lastFailure = "";
            } catch (Exception e) {
                String failure = e.getClass().getSimpleName() + ": " + Words.cause(e);
                if (!closed && !failure.equals(lastFailure)) {
                    LOG.log(System.Logger.Level.WARNING, name + " failed, and will try again: " + failure);
                    LOG.log(System.Logger.Level.DEBUG, name, e);
                }
                lastFailure = failure;
                rest = AFTER_FAILURE;
            }
            try {
                Thread.sleep(closed ? 0 : rest.toMillis());
            } catch (InterruptedException e) {
                LOG.log(System.Logger.Level.TRACE, name + " was interrupted");
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(5000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
