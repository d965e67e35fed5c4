package org.tiercel.spy.watch;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.tiercel.core.Words;

/** The system calls that Java lacks, for 64-bit Linux. Each returns a negative number on failure. */
final class Libc {
    static final int ESRCH = 3;
    static final int EINTR = 4;
    static final int ENOBUFS = 105;
    static final int CLOEXEC = 0x80000;
    static final int NONBLOCK = 0x800;
    static final int SIGKILL = 9;
    static final int SIGTERM = 15;

    // By number, because glibc has had wrappers only since 2.36.
    private static final long PIDFD_SEND_SIGNAL = 424;
    private static final long PIDFD_OPEN = 434;

    private static boolean loaded;

    private Libc() {}

    /** @param folder where JNA unpacks its own library, since hardened hosts run nothing from /tmp */
    static synchronized void load(Path folder) throws IOException {
        if (loaded) {
            return;
        }
        if (!Platform.isLinux() || !Platform.is64Bit()) {
            throw new IOException("a spy runs only on 64-bit Linux");
        }
        if (System.getProperty("jna.tmpdir") == null && allowsPrograms(folder)) {
            System.setProperty("jna.tmpdir", folder.toAbsolutePath().toString());
        }
        try {
            Native.register(Libc.class, Platform.C_LIBRARY_NAME);
        } catch (LinkageError e) {
            throw new IOException(
                    "cannot load the spy's native library (%s). Keep the spy's data on a file system without noexec, unlike %s"
                            .formatted(Words.cause(e), folder),
                    e);
        }
        loaded = true;
    }

    private static boolean allowsPrograms(Path folder) throws IOException {
        Path probe = Files.createTempFile(folder, "probe", null);
        try {
            return probe.toFile().setExecutable(true) && Files.isExecutable(probe);
        } finally {
            Files.delete(probe);
        }
    }

    static int errno() {
        return Native.getLastError();
    }

    static int pidfdOpen(int pid) {
        return (int) syscall(PIDFD_OPEN, pid, 0, 0, 0);
    }

    static int pidfdKill(int pidfd, int signal) {
        return (int) syscall(PIDFD_SEND_SIGNAL, pidfd, signal, 0, 0);
    }

    private static native long syscall(long number, long first, long second, long third, long fourth);

    static native int kill(int pid, int signal);

    static native int close(int fd);

    static native int ioctl(int fd, long request, Pointer argument);

    static native int eventfd(int initial, int flags);

    static native int eventfd_write(int fd, long value);

    static native int eventfd_read(int fd, Pointer value);

    static native int epoll_create1(int flags);

    static native int epoll_ctl(int epoll, int operation, int fd, Pointer event);

    static native int epoll_wait(int epoll, Pointer events, int most, int millis);

    static native int socket(int domain, int type, int protocol);

    static native int bind(int fd, Pointer address, int length);

    static native int setsockopt(int fd, int level, int option, Pointer value, int length);

    static native long send(int fd, Pointer bytes, long length, int flags);

    static native long recv(int fd, Pointer bytes, long length, int flags);
}
