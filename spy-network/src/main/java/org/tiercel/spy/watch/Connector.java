package org.tiercel.spy.watch;

import com.sun.jna.Memory;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The netlink process connector, which tells of every exit on the machine, with its status. For one thread. */
final class Connector implements AutoCloseable {
    interface Listener {
        /** The main thread of a process has ended, or another of its threads has with a status that is not 0. */
        void ended(int pid, int status);
    }

    private static final int AF_NETLINK = 16;
    private static final int SOCK_DGRAM = 2;
    private static final int NETLINK_CONNECTOR = 11;
    private static final int SOL_SOCKET = 1;
    private static final int SO_RCVBUF = 8;
    private static final int SO_ATTACH_FILTER = 26;
    private static final int SO_RCVBUFFORCE = 33;
    private static final short NLMSG_DONE = 3;
    private static final int CN_PROC = 1;
    private static final int LISTEN = 1;
    private static final int IGNORE = 2;
    private static final int EXIT = 0x80000000;

    // Offsets in a message: struct nlmsghdr, struct cn_msg, struct proc_event.
    private static final int INDEX = 16;
    private static final int ACK = 28;
    private static final int LENGTH = 32;
    private static final int WHAT = 36;
    private static final int THREAD = 52;
    private static final int ERROR = 52;
    private static final int PROCESS = 56;
    private static final int STATUS = 60;

    private final Memory buffer = new Memory(256);
    private final int fd;

    private Connector(int fd) {
        this.fd = fd;
    }

    /** Null where the kernel does not allow it: inside a namespace, or before Linux 6.6 without CAP_NET_ADMIN. */
    static @Nullable Connector open() {
        int fd = Libc.socket(AF_NETLINK, SOCK_DGRAM | Libc.CLOEXEC | Libc.NONBLOCK, NETLINK_CONNECTOR);
        if (fd < 0) {
            return null;
        }
        var connector = new Connector(fd);
        if (connector.subscribe()) {
            connector.filter();
            return connector;
        }
        Libc.close(fd);
        return null;
    }

    int fd() {
        return fd;
    }

    private boolean subscribe() {
        buffer.setInt(0, 2 << 20);
        if (Libc.setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, buffer, 4) < 0) {
            Libc.setsockopt(fd, SOL_SOCKET, SO_RCVBUF, buffer, 4);
        }
        buffer.clear();
        buffer.setShort(0, (short) AF_NETLINK);
        buffer.setInt(8, CN_PROC);
        int token = ThreadLocalRandom.current().nextInt(1, 1 << 30);
        if (Libc.bind(fd, buffer, 12) < 0 || !ask(LISTEN, token)) {
            return false;
        }
        // The kernel answers before send returns. It ignores a process in a pid namespace, which would
        // still hear what others have asked for, under numbers that are not its own.
        while (Libc.recv(fd, buffer, buffer.size(), 0) > 0) {
            if (buffer.getInt(WHAT) == 0 && buffer.getInt(ACK) == token + 1) {
                return buffer.getInt(ERROR) == 0;
            }
        }
        return false;
    }

    private boolean ask(int operation, int token) {
        buffer.clear();
        buffer.setInt(0, WHAT + 4);
        buffer.setShort(4, NLMSG_DONE);
        buffer.setInt(INDEX, CN_PROC);
        buffer.setInt(INDEX + 4, CN_PROC);
        buffer.setInt(ACK, token);
        buffer.setShort(LENGTH, (short) 4);
        buffer.setInt(WHAT, operation);
        return Libc.send(fd, buffer, WHAT + 4, 0) > 0;
    }

    /** Has the kernel drop what {@link #drain} would, so that forks and passing threads cost nothing. */
    private void filter() {
        int exit = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? EXIT : Integer.reverseBytes(EXIT);
        // Classic BPF: an operation, the jumps if true and if false, an operand.
        int[][] program = {
            {0x20, 0, 0, WHAT}, // load
            {0x15, 0, 7, exit}, // not an exit: drop
            {0x20, 0, 0, STATUS},
            {0x15, 0, 4, 0}, // not 0: keep
            {0x20, 0, 0, THREAD},
            {0x07, 0, 0, 0}, // hold
            {0x20, 0, 0, PROCESS},
            {0x1d, 0, 1, 0}, // not the main thread: drop
            {0x06, 0, 0, -1}, // keep
            {0x06, 0, 0, 0} // drop
        };
        long at = 16;
        buffer.setShort(0, (short) program.length);
        buffer.setPointer(8, buffer.share(at));
        for (int[] step : program) {
            buffer.setShort(at, (short) step[0]);
            buffer.setByte(at + 2, (byte) step[1]);
            buffer.setByte(at + 3, (byte) step[2]);
            buffer.setInt(at + 4, step[3]);
            at += 8;
        }
        Libc.setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, buffer, 16);
    }

    /** Returns false if the kernel had to drop some. */
    boolean drain(Listener listener) {
        boolean complete = true;
        while (true) {
            long length = Libc.recv(fd, buffer, buffer.size(), 0);
            if (length < 0) {
                if (Libc.errno() != Libc.ENOBUFS) {
                    return complete;
                }
                complete = false;
            } else if (length >= STATUS + 4 && buffer.getInt(WHAT) == EXIT) {
                int pid = buffer.getInt(PROCESS);
                int status = buffer.getInt(STATUS);
                if (status != 0 || buffer.getInt(THREAD) == pid) {
                    listener.ended(pid, status);
                }
            }
        }
    }

    @Override
    public void close() {
        ask(IGNORE, 0);
        Libc.close(fd);
    }
}
