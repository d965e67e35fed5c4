package org.tiercel.spy.watch;

import com.sun.jna.Memory;
import com.sun.jna.Platform;
import java.io.IOException;

/** Waits for any of many descriptors. One thread waits; any may add and wake. */
final class Epoll implements AutoCloseable {
    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int READABLE = 1;
    private static final int BATCH = 64;
    // struct epoll_event is packed on x86 alone.
    private static final int DATA = Platform.isIntel() ? 4 : 8;
    private static final int SIZE = DATA + 8;

    private final Memory ready = new Memory((long) SIZE * BATCH);
    private final Memory scratch = new Memory(SIZE);
    private final int epoll;
    private final int bell;
    private boolean closed;

    Epoll() throws IOException {
        epoll = Libc.epoll_create1(Libc.CLOEXEC);
        bell = Libc.eventfd(0, Libc.CLOEXEC | Libc.NONBLOCK);
        if (epoll < 0 || bell < 0 || !add(bell)) {
            int errno = Libc.errno();
            close();
            throw new IOException("cannot wait for the kernel's events: error " + errno);
        }
    }

    synchronized boolean add(int fd) {
        scratch.setInt(0, READABLE);
        scratch.setInt(DATA, fd);
        return !closed && Libc.epoll_ctl(epoll, ADD, fd, scratch) == 0;
    }

    /** Closing is not enough: a child that is being spawned holds a copy of every descriptor for a moment. */
    synchronized void remove(int fd) {
        Libc.epoll_ctl(epoll, DELETE, fd, scratch);
    }

    /** Returns how many descriptors are {@link #ready}. */
    int await(int millis) {
        int count = Libc.epoll_wait(epoll, ready, BATCH, millis);
        if (count < 0 && Libc.errno() != Libc.EINTR) {
            throw new IllegalStateException("epoll_wait failed with error " + Libc.errno());
        }
        for (int index = 0; index < count; index++) {
            if (ready(index) == bell) {
                hush();
            }
        }
        return Math.max(count, 0);
    }

    int ready(int index) {
        return ready.getInt((long) index * SIZE + DATA);
    }

    synchronized void wake() {
        if (!closed) {
            Libc.eventfd_write(bell, 1);
        }
    }

    private synchronized void hush() {
        Libc.eventfd_read(bell, scratch);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            Libc.close(bell);
            Libc.close(epoll);
        }
    }
}
