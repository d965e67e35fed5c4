package org.tiercel.lab.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The network between the machines, on loopback. Each port that they call is a proxy here, and /proc tells which
 * process is calling. So one machine can be cut off in both directions, with no root: its bytes are held, as TCP
 * holds them across a partition, and arrive when that heals.
 */
public final class Switchboard implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Closeable> open = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Integer> fronts = new ConcurrentHashMap<>();
    private int nextPort = 21_000;
    private Machine cutOff;

    /** Below the range of outgoing connections, one of which could take the port of a server that is down. */
    synchronized int freePort() {
        while (true) {
            try (var socket = new ServerSocket(nextPort++, 1, LOOPBACK)) {
                return socket.getLocalPort();
            } catch (IOException e) {
                // In use.
            }
        }
    }

    /**
     * @param owner null for what is never cut off
     * @return the port to call instead
     */
    int front(Machine owner, int port) throws IOException {
        var listener = new ServerSocket(freePort(), 200, LOOPBACK);
        open.add(listener);
        if (owner != null) {
            fronts.put(port, listener.getLocalPort());
        }
        spawn(() -> {
            while (true) {
                var caller = listener.accept();
                spawn(() -> new Line(owner, caller).connect(port));
            }
        });
        return listener.getLocalPort();
    }

    /** A failure only ends its connection, as a killed process's must. */
    private void spawn(Callable<Void> work) {
        var unused = threads.submit(work);
    }

    public synchronized void cut(Machine machine) {
        cutOff = machine;
    }

    public synchronized void heal() {
        cutOff = null;
        notifyAll();
    }

    private synchronized Machine cutOff() {
        return cutOff;
    }

    private synchronized void awaitHealing(Machine machine) throws InterruptedException {
        while (machine.equals(cutOff)) {
            wait();
        }
    }

    private final class Line {
        private final Machine callee;
        private final Socket caller;
        private Machine asked;
        private boolean fromAsked;

        Line(Machine callee, Socket caller) {
            this.callee = callee;
            this.caller = caller;
        }

        Void connect(int port) throws Exception {
            open.add(caller);
            try (caller) {
                pass();
                try (var server = new Socket(LOOPBACK, port)) {
                    caller.setTcpNoDelay(true);
                    server.setTcpNoDelay(true);
                    spawn(() -> copy(server, caller));
                    greet(server);
                    return copy(caller, server);
                }
            } finally {
                open.remove(caller);
            }
        }

        /** A ZooKeeper server greets another with its own address, and is called back there. */
        private void greet(Socket server) throws IOException, InterruptedException {
            byte[] buffer = new byte[1024];
            String greeting =
                    new String(buffer, 0, Math.max(0, caller.getInputStream().read(buffer)), ISO_8859_1);
            for (var front : fronts.entrySet()) {
                greeting = greeting.replace("127.0.0.1:" + front.getKey(), "127.0.0.1:" + front.getValue());
            }
            pass();
            server.getOutputStream().write(greeting.getBytes(ISO_8859_1));
        }

        private Void copy(Socket from, Socket to) throws Exception {
            try (from;
                    to) {
                byte[] buffer = new byte[16 << 10];
                try {
                    for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                        pass();
                        to.getOutputStream().write(buffer, 0, length);
                    }
                } finally {
                    pass(); // The other end does not learn of a close either.
                }
            }
            return null;
        }

        private void pass() throws IOException, InterruptedException {
            Machine machine = cutOff();
            if (machine != null && (machine.equals(callee) || isFrom(machine))) {
                awaitHealing(machine);
            }
        }

        private synchronized boolean isFrom(Machine machine) throws IOException {
            if (!machine.equals(asked)) {
                fromAsked = portsOf(machine.pid()).contains(caller.getPort());
                asked = machine;
            }
            return fromAsked;
        }
    }

    private static Set<Integer> portsOf(long pid) throws IOException {
        var links = new HashSet<String>();
        try (var descriptors = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    links.add(Files.readSymbolicLink(descriptor).toString());
                } catch (IOException e) {
                    // Closed meanwhile.
                }
            }
        }
        var ports = new HashSet<Integer>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            for (String row : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] fields = row.strip().split("\\s+", -1);
                if (links.contains("socket:[" + fields[9] + "]")) {
                    ports.add(Integer.parseInt(fields[1].substring(fields[1].indexOf(':') + 1), 16));
                }
            }
        }
        return ports;
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        for (var each : open) {
            each.close();
        }
    }
}
