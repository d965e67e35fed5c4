package org.tiercel.drill.wire;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Daemons;
import org.tiercel.core.HostPort;
import org.tiercel.core.Words;

/** The proxies between the cloud's services. They pass every byte as it is, but where a fault says otherwise. */
public final class Wiretap implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Wiretap.class);
    private static final int BACKLOG = 512;

    /** Tells which service opened a connection. */
    @FunctionalInterface
    public interface Callers {
        Optional<Service> of(InetSocketAddress caller, InetSocketAddress tap) throws IOException;
    }

    record Partition(Service sender, Service via) {}

    private final List<ServerSocket> listeners = new ArrayList<>();
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    final Callers callers;
    private volatile @Nullable Flow flow;
    private volatile @Nullable Partition partition;

    private Wiretap(Callers callers) {
        this.callers = callers;
    }

    public static Wiretap open(List<Tap> taps, Callers callers) throws IOException {
        var wiretap = new Wiretap(callers);
        for (Tap tap : taps) {
            var listener = new ServerSocket();
            wiretap.listeners.add(listener);
            try {
                listener.setReuseAddress(true);
                listener.bind(tap.listen(), BACKLOG);
            } catch (IOException e) {
                wiretap.close();
                throw new IOException(
                        "The proxy for %s cannot listen on %s: %s"
                                .formatted(
                                        tap.service().name(),
                                        HostPort.of(
                                                tap.listen().getHostString(),
                                                tap.listen().getPort()),
                                        Words.cause(e)),
                        e);
            }
            Daemons.thread("proxy for " + tap.service().name(), () -> wiretap.accept(listener, tap))
                    .start();
        }
        return wiretap;
    }

    private void accept(ServerSocket listener, Tap tap) {
        while (!listener.isClosed()) {
            try {
                var link = new Link(this, tap, listener.accept());
                links.add(link);
                link.start(() -> links.remove(link));
            } catch (IOException e) {
                LOG.debug("The proxy for {}: {}", tap.service().name(), e.getMessage());
            }
        }
    }

    /** In the order of the taps. */
    public List<Integer> ports() {
        return listeners.stream().map(ServerSocket::getLocalPort).toList();
    }

    /** @param watched null for none */
    public void watch(@Nullable Flow watched) {
        flow = watched;
    }

    /** Holds back all that passes between the two, both ways, as a network that drops packets does. */
    public void partition(Service sender, Service via) {
        partition = new Partition(sender, via);
    }

    public synchronized void heal() {
        partition = null;
        notifyAll();
    }

    @Nullable
    Flow flow() {
        return flow;
    }

    void awaitPassage(Link link) throws InterruptedIOException {
        Partition cut = partition;
        if (cut == null
                || !cut.via().equals(link.tap.service())
                || link.caller().filter(cut.sender()::equals).isEmpty()) {
            return;
        }
        synchronized (this) {
            while (cut.equals(partition)) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException();
                }
            }
        }
    }

    @Override
    public void close() {
        heal();
        for (ServerSocket listener : listeners) {
            try {
                listener.close();
            } catch (IOException e) {
                LOG.debug("A proxy did not close: {}", e.getMessage());
            }
        }
        links.forEach(Link::close);
    }
}
