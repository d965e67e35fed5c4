package org.tiercel.core;

import java.util.concurrent.ThreadFactory;

/** Threads that do not keep the process alive. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return job -> thread(name, job);
    }

    /** Not started yet. */
    public static Thread thread(String name, Runnable job) {
        var thread = new Thread(job, name);
        thread.setDaemon(true);
        return thread;
    }
}
