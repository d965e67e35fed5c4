package org.tiercel.spy.watch;

import com.sun.jna.Memory;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Daemons;

/** Learns from the kernel, on one thread, that a process has exited and how. It tells only what is certain. */
final class Exits implements AutoCloseable {
    /** What the kernel may offer. With none of them, /proc is polled. */
    enum Means {
        /** Linux 5.3. */
        PIDFD,
        /** Linux 6.15: a pidfd keeps the status after the parent has collected it. */
        EXIT_INFO,
        CONNECTOR
    }

    private static final Logger LOG = LoggerFactory.getLogger(Exits.class);

    private static final long PIDFD_GET_INFO = 0xC040FF0BL;
    private static final long PIDFD_INFO_EXIT = 8;
    private static final int INFO_SIZE = 64;
    private static final int INFO_STATUS = 60;

    private static final int POLL_URGENT_MILLIS = 50;
    private static final int POLL_MILLIS = 1000;
    private static final int POLL_BEHIND_CONNECTOR_MILLIS = 30_000;
    private static final int STATUS_WAIT_MILLIS = 20;

    private static final class Watch {
        final Pid pid;
        final int fd;
        /** A reader who may not inspect a process is shown the status 0, whatever it was. */
        final boolean inspectable;

        volatile boolean urgent;
        int heard = Ending.UNKNOWN;
        long heardAt;
        long due;

        Watch(Pid pid, int fd, boolean inspectable, boolean urgent) {
            this.pid = pid;
            this.fd = fd;
            this.inspectable = inspectable;
            this.urgent = urgent;
        }
    }

    private final Proc proc;
    private final Epoll epoll = new Epoll();
    private final Memory info = new Memory(INFO_SIZE);
    private final Map<Pid, Watch> watches = new ConcurrentHashMap<>();
    private final Map<Integer, Watch> byNumber = new ConcurrentHashMap<>();
    private final Map<Integer, Watch> byFd = new ConcurrentHashMap<>();
    private final Set<Watch> polled = ConcurrentHashMap.newKeySet();
    private final Connector.Listener hearing = this::hear;
    private final boolean pidfds;
    private final boolean exitInfo;
    private final @Nullable Connector connector;
    private @Nullable Thread thread;
    private boolean warned;
    private volatile boolean closed;

    Exits(Proc proc, Set<Means> allowed) throws IOException {
        this.proc = proc;
        int own = allowed.contains(Means.PIDFD) ? Libc.pidfdOpen(proc.self()) : -1;
        pidfds = own >= 0;
        exitInfo = pidfds && allowed.contains(Means.EXIT_INFO) && keepsStatus(System.getProperty("os.version", ""));
        if (pidfds) {
            // Also links the native calls, so that the first exit need not.
            statusFrom(own);
            epoll.remove(own);
            Libc.close(own);
        }
        connector = !exitInfo && allowed.contains(Means.CONNECTOR) ? Connector.open() : null;
        if (connector == null && !pidfds) {
            LOG.warn("This kernel gives the spy neither pidfds nor the process connector, so it polls for exits.");
        } else if (connector == null && !exitInfo) {
            LOG.warn("The spy may not use the process connector, so it often cannot tell a planned stop from a crash."
                    + " Run it in the host's namespaces, with CAP_NET_ADMIN.");
        } else if (connector != null && !pidfds && !epoll.add(connector.fd())) {
            close();
            throw new IOException("cannot wait for the process connector");
        }
    }

    static boolean keepsStatus(String release) {
        Matcher version = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})").matcher(release);
        return version.lookingAt()
                && Integer.parseInt(version.group(1)) * 1000 + Integer.parseInt(version.group(2)) >= 6015;
    }

    Set<Means> means() {
        var means = EnumSet.noneOf(Means.class);
        if (pidfds) {
            means.add(Means.PIDFD);
        }
        if (exitInfo) {
            means.add(Means.EXIT_INFO);
        }
        if (connector != null) {
            means.add(Means.CONNECTOR);
        }
        return means;
    }

    synchronized void start(Consumer<Ending> listener) {
        thread = Daemons.thread("spy-exits", () -> run(listener));
        thread.start();
    }

    /**
     * Returns false if the process has certainly exited already; otherwise its exit will be told, once.
     *
     * @param urgent whether it deserves frequent looks, if it has to be polled
     */
    synchronized boolean watch(Pid pid, boolean urgent) {
        Watch known = watches.get(pid);
        if (known != null) {
            known.urgent |= urgent;
            return true;
        }
        int fd = pidfds && !closed ? Libc.pidfdOpen(pid.number()) : -1;
        // Only a start time read after the opening shows that the descriptor is of the right process.
        Stat stat = proc.stat(pid);
        if (fd >= 0 && (stat == null || stat.exited())) {
            Libc.close(fd);
            fd = -1;
        }
        if (fd < 0 && gone(pid)) {
            return false;
        }
        boolean inspectable = stat != null && stat.stack() != 0;
        if (fd >= 0) {
            var watch = enter(new Watch(pid, fd, inspectable, urgent));
            byFd.put(fd, watch);
            if (epoll.add(fd)) {
                return true;
            }
            byFd.remove(fd);
            Libc.close(fd);
        }
        if (pidfds && !warned) {
            warned = true;
            LOG.warn(
                    "Cannot hold a pidfd for process {}, so it is polled. Is the spy short of open files?",
                    pid.number());
        }
        polled.add(enter(new Watch(pid, -1, inspectable, urgent)));
        epoll.wake();
        return true;
    }

    private Watch enter(Watch watch) {
        watches.put(watch.pid, watch);
        byNumber.put(watch.pid.number(), watch);
        return watch;
    }

    /** Sends SIGKILL to that very process. Returns false if it may live and was not sent the signal. */
    boolean kill(Pid pid) {
        return signal(pid, Libc.SIGKILL);
    }

    boolean signal(Pid pid, int signal) {
        int fd = pidfds ? Libc.pidfdOpen(pid.number()) : -1;
        boolean sent =
                proc.stat(pid) != null && (fd >= 0 ? Libc.pidfdKill(fd, signal) : Libc.kill(pid.number(), signal)) == 0;
        if (fd >= 0) {
            Libc.close(fd);
        }
        return sent || gone(pid);
    }

    /** Whether it has certainly exited. */
    boolean gone(Pid pid) {
        Stat stat = proc.stat(pid.number());
        if (stat != null) {
            return stat.pid().start() != pid.start() || stat.exited();
        }
        // /proc may hide a process, or fail to open. The null signal needs no file.
        return !proc.shows(pid.number()) && Libc.kill(pid.number(), 0) < 0 && Libc.errno() == Libc.ESRCH;
    }

    private void run(Consumer<Ending> listener) {
        while (!closed) {
            try {
                int count = epoll.await(poll(listener));
                listen();
                for (int index = 0; index < count; index++) {
                    Watch watch = byFd.remove(epoll.ready(index));
                    if (watch != null) {
                        tell(watch, listener);
                    }
                }
            } catch (RuntimeException e) {
                LOG.error("Failed while waiting for exits", e);
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        }
    }

    /** Looks at those without a pidfd that are due, and returns how long to wait, or -1 for ever. */
    private int poll(Consumer<Ending> listener) {
        // Beside pidfds the connector wakes nobody, and only needs emptying.
        long wait = connector != null && pidfds ? POLL_MILLIS : Long.MAX_VALUE;
        long now = proc.now();
        for (Iterator<Watch> each = polled.iterator(); each.hasNext(); ) {
            Watch watch = each.next();
            if (watch.due <= now) {
                if (gone(watch.pid)) {
                    each.remove();
                    tell(watch, listener);
                    continue;
                }
                watch.due = now + pause(watch, now);
            }
            wait = Math.min(wait, watch.due - now);
        }
        return wait == Long.MAX_VALUE ? -1 : (int) wait;
    }

    private long pause(Watch watch, long now) {
        if (watch.heard != Ending.UNKNOWN) {
            // A thread has ended, and the others are probably about to.
            return Math.min(1 + (now - watch.heardAt) / 4, POLL_MILLIS);
        }
        if (connector != null && !pidfds) {
            return POLL_BEHIND_CONNECTOR_MILLIS;
        }
        return watch.urgent ? POLL_URGENT_MILLIS : POLL_MILLIS;
    }

    private void listen() {
        if (connector != null && !connector.drain(hearing)) {
            polled.forEach(watch -> watch.due = 0);
        }
    }

    private void hear(int pid, int status) {
        Watch watch = byNumber.get(pid);
        if (watch != null) {
            watch.heard = status == 0 ? Math.max(watch.heard, 0) : status;
            watch.heardAt = proc.now();
            watch.due = 0;
        }
    }

    private void tell(Watch watch, Consumer<Ending> listener) {
        var ending = new Ending(watch.pid, status(watch));
        watches.remove(watch.pid);
        byNumber.remove(watch.pid.number(), watch);
        try {
            listener.accept(ending);
        } finally {
            if (watch.fd >= 0) {
                epoll.remove(watch.fd);
                Libc.close(watch.fd);
            }
        }
    }

    /** The status is in /proc until the parent collects it, and in the pidfd only afterwards. */
    private int status(Watch watch) {
        long deadline = proc.now() + STATUS_WAIT_MILLIS;
        while (true) {
            Stat stat = proc.stat(watch.pid);
            if (stat != null && stat.zombie() && (watch.inspectable || stat.status() != 0)) {
                return stat.status();
            }
            boolean kept = exitInfo && watch.fd >= 0;
            int status = kept ? statusFrom(watch.fd) : Ending.UNKNOWN;
            if (status == Ending.UNKNOWN) {
                listen();
                status = watch.heard;
            }
            // The connector speaks a moment after the pidfd, and a parent may take a moment too.
            if (status != Ending.UNKNOWN || (!kept && connector == null) || proc.now() >= deadline) {
                return status;
            }
            LockSupport.parkNanos(200_000);
        }
    }

    private int statusFrom(int pidfd) {
        info.clear();
        info.setLong(0, PIDFD_INFO_EXIT);
        boolean known = Libc.ioctl(pidfd, PIDFD_GET_INFO, info) == 0 && (info.getLong(0) & PIDFD_INFO_EXIT) != 0;
        return known ? info.getInt(INFO_STATUS) : Ending.UNKNOWN;
    }

    @Override
    public void close() {
        Thread waiter;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            waiter = thread;
        }
        epoll.wake();
        // A descriptor that is closed under a thread which still uses it may become another file.
        if (waiter == null || Threads.ended(waiter)) {
            byFd.keySet().forEach(Libc::close);
            epoll.close();
            if (connector != null) {
                connector.close();
            }
        }
    }
}
