package org.tiercel.spy.orders;

import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.tiercel.core.Daemons;

/**
 * The threads that carry out orders and send answers. Each kind of work has its own, so that a slow restart holds up no
 * probe; each refuses work past a bound, and has no threads while idle. Caps have one, so that the last order stands.
 */
record Crew(Executor restarts, Executor caps, Executor probes, Executor answers) implements AutoCloseable {
    static Crew hire() {
        return new Crew(pool("restart", 4, 8), pool("cap", 1, 16), pool("probe", 8, 64), pool("answer", 1, 128));
    }

    private static Executor pool(String name, int threads, int waiting) {
        var pool = new ThreadPoolExecutor(
                threads, threads, 10, TimeUnit.SECONDS, new ArrayBlockingQueue<>(waiting), Daemons.named(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    @Override
    public void close() {
        for (Executor executor : List.of(restarts, caps, probes, answers)) {
            if (executor instanceof ExecutorService pool) {
                pool.shutdownNow();
            }
        }
    }
}
