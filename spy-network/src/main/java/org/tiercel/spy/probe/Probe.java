package org.tiercel.spy.probe;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Outcome.Result;

/** Asks whether another host shows life. {@code UNREACHABLE} can lead to a fence, so any doubt gives something else. */
public final class Probe {
    public static final Duration PATIENCE = Duration.ofSeconds(1);

    /** Of several addresses, the first of these that any gave is the answer. */
    private static final List<Result> STRONGEST_FIRST =
            List.of(Result.DONE, Result.HOST_ONLY, Result.FAILED, Result.UNREACHABLE);

    private final String address;
    private final byte[] expected;
    private final ByteBuffer heard;
    private @Nullable SocketChannel channel;
    private Outcome outcome;
    private boolean over;

    private Probe(String address, String target) {
        this.address = address;
        expected = Greeter.greeting(target);
        heard = ByteBuffer.allocate(expected.length);
        outcome = outcome(Result.UNREACHABLE, "did not answer");
    }

    /** Tries all the addresses at once. */
    public static Outcome reach(Order.Reach order, Duration patience) throws InterruptedException {
        int count = order.addresses().size();
        if (count == 0 || count > PeerAddress.MOST) {
            return new Outcome(
                    Result.FAILED, "a probe takes 1 to %d addresses, not %d".formatted(PeerAddress.MOST, count));
        }
        List<Probe> probes = order.addresses().stream()
                .map(address -> new Probe(address, order.target()))
                .toList();
        try (var selector = Selector.open()) {
            probes.forEach(probe -> probe.begin(selector));
            listen(probes, selector, patience);
        } catch (IOException e) {
            return new Outcome(Result.FAILED, "this host could not probe: " + Words.cause(e));
        } finally {
            probes.forEach(Probe::hangUp);
        }
        return probes.stream()
                .map(probe -> probe.outcome)
                .min(Comparator.comparingInt(outcome -> STRONGEST_FIRST.indexOf(outcome.result())))
                .orElseThrow();
    }

    private static void listen(List<Probe> probes, Selector selector, Duration patience)
            throws IOException, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (probes.stream().anyMatch(probe -> !probe.over)
                && probes.stream().noneMatch(probe -> probe.outcome.result() == Result.DONE)) {
            long left = (deadline - System.nanoTime()) / 1_000_000;
            // It looks once more after the deadline, in case it was this spy that stood still.
            selector.select(key -> ((Probe) key.attachment()).advance(key), Math.max(1, left));
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (left <= 0) {
                return;
            }
        }
    }

    private void begin(Selector selector) {
        Optional<InetSocketAddress> peer = PeerAddress.parse(address);
        if (peer.isEmpty()) {
            end(Result.FAILED, "is not the IP address and port of one host");
            return;
        }
        try {
            channel = SocketChannel.open();
            channel.configureBlocking(false);
            channel.connect(peer.get());
            advance(channel.register(selector, SelectionKey.OP_CONNECT, this));
        } catch (IOException e) {
            fail(e);
        } catch (IllegalArgumentException e) {
            end(Result.FAILED, "is of a kind that this host cannot use");
        }
    }

    private void advance(SelectionKey key) {
        var socket = (SocketChannel) key.channel();
        try {
            if (!socket.finishConnect()) {
                return;
            }
            key.interestOps(SelectionKey.OP_READ);
            outcome = outcome(Result.HOST_ONLY, "took the connection, and the host's spy did not greet");
            if (socket.read(heard) < 0 || !heard.hasRemaining()) {
                if (Arrays.equals(heard.array(), expected)) {
                    outcome = outcome(Result.DONE, "greeted");
                }
                hangUp();
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    private void fail(IOException failure) {
        String cause = Words.cause(failure);
        if (outcome.result() == Result.HOST_ONLY) {
            hangUp();
        } else if (failure instanceof NoRouteToHostException || cause.contains("Network is unreachable")) {
            end(Result.UNREACHABLE, "has no route");
        } else if (failure instanceof ConnectException || cause.contains("reset")) {
            end(Result.HOST_ONLY, "refused the connection");
        } else {
            end(Result.FAILED, "could not be tried: " + cause);
        }
    }

    private void end(Result result, String what) {
        outcome = outcome(result, what);
        hangUp();
    }

    private Outcome outcome(Result result, String what) {
        return new Outcome(result, Words.printable(Words.shorten(String.valueOf(address), 60)) + " " + what);
    }

    private void hangUp() {
        over = true;
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            channel = null; // The descriptor is released all the same.
        }
    }
}
