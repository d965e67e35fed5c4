package org.tiercel.reconciler;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;

/** Runs slow work off the leader's thread: one job at a time in each lane, and many lanes at once. */
final class Lanes {
    private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);

    private final Executor executor;
    private final int most;
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private volatile String lastFailure = "";

    Lanes(Executor executor, int most) {
        this.executor = executor;
        this.most = most;
    }

    /** Drops the job where there is no room for it: the next round offers it again. */
    void offer(String lane, Worker.Job job) {
        if (busy.size() < most && busy.add(lane)) {
            executor.execute(() -> run(lane, job));
        }
    }

    private void run(String lane, Worker.Job job) {
        try {
            job.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            String failure = e.getClass().getSimpleName() + ": " + Words.cause(e);
            if (!failure.equals(lastFailure)) {
                LOG.warn("A step of a repair failed, and will be tried again: {}", failure);
                LOG.debug("In the lane {}", Words.printable(lane), e);
            }
            lastFailure = failure;
        } finally {
            busy.remove(lane);
        }
    }
}
